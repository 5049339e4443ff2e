import { describe, expect, test } from "vitest";
import { MODES, open, served, serveOnce } from "./page";

const shop = served("--demo", "shop");

describe.each(MODES)("in %s", (mode) => {
  test("size, grouping, colour and search each change the map, and the URL keeps them", async () => {
    const page = await open(shop.url, { mode });
    const steps = [
      () => page.page.getByLabel("Size").selectOption("Memory"),
      () => page.page.getByLabel("Group").selectOption("Pool"),
      () => page.page.getByLabel("Group").selectOption("label:eks.amazonaws.com/capacityType"),
      () => page.page.getByLabel("Colour").selectOption("QoS"),
      () => page.page.getByRole("searchbox").fill("ns:shop zone=us-east-1a"),
    ];
    let last = await page.picture();
    for (const step of steps) {
      await step();
      const now = await page.picture();
      expect(now.equals(last)).toBe(false);
      last = now;
    }
    await page.sees(".search", /\d+ pods, 4 nodes/);
    await page.sees(".legend", "Burstable");
    await page.isAccessible();

    await page.page.reload();
    await page.sees(".search", /\d+ pods, 4 nodes/);
    await page.sees(page.panel, "Memory by QoS class");
    expect(await page.page.getByLabel("Group").inputValue()).toBe("label:eks.amazonaws.com/capacityType");

    await page.page.getByLabel("Size").selectOption("GPU");
    await page.sees(".legend", "14 nodes without GPU not shown");
    await page.hover(/^shop\/recommender.*1 GPU/);
  });

  test("it zooms and pans, and a drag is not a click", async () => {
    const page = await open(shop.url, { mode });
    const { x, y } = await page.hover(/^ip-10-0-3-74/);
    await page.page.mouse.dblclick(x, y);
    await expect(page.hover(/^ip-10-0-1-17/)).rejects.toThrow("nothing on the map");
    await page.page.keyboard.press("Escape");
    const near = await page.picture();
    await page.page.mouse.move(450, 400);
    await page.page.mouse.down();
    await page.page.mouse.move(520, 470, { steps: 3 });
    await page.page.mouse.up();
    expect((await page.picture()).equals(near)).toBe(false);
    await page.sees(page.panel, "This cluster");
    await page.button("Show the whole map").click();
    await page.hover(/^ip-10-0-1-17/);
  });

  test("the keyboard alone drains a node", async () => {
    const page = await open(shop.url, { mode });
    const { keyboard } = page.page;
    const tabTo = async (text: RegExp) => {
      const focused = () =>
        page.page.evaluate(() => document.activeElement?.ariaLabel ?? document.activeElement?.textContent ?? "");
      for (let presses = 0; !text.test(await focused()); presses++) {
        expect(presses).toBeLessThan(40);
        await keyboard.press("Tab");
      }
    };
    await page.drawn();
    await tabTo(/^Map of the cluster/);
    await keyboard.press("ArrowRight");
    await page.sees(page.tooltip, /^ip-10-0-1-17/);
    await keyboard.press("ArrowRight");
    await page.sees(page.tooltip, /^ip-10-0-1-42/);
    await keyboard.press("Enter");
    await tabTo(/^Simulate drain$/);
    await keyboard.press("Enter");
    await page.sees(page.panel, "whatif drain ip-10-0-1-42");
    await expect.poll(() => page.page.evaluate(() => document.activeElement?.textContent)).toBe("Drain");
    await keyboard.press("/");
    await keyboard.type("1-88");
    await keyboard.press("Enter");
    await page.sees(page.panel, /^ip-10-0-1-88.*Cordoned/);
  });
});

test("three.js is fetched only for the 3D view, which keeps the selection and the result", async () => {
  const page = await open(shop.url, { ask: "drain", with: '{"nodes":["ip-10-0-1-17"]}', pin: "shop/Deployment/web" });
  const isFetched = () =>
    page.page.evaluate(() => performance.getEntriesByType("resource").some((it) => it.name.endsWith("scene.js")));
  await page.verdict("would hang");
  expect(await isFetched()).toBe(false);
  await page.button("3D").click();
  await page.hover(/^ip-10-0-1-17.*Drain hangs/);
  expect(await isFetched()).toBe(true);
  await page.sees(".chip.pinned", "shop/web");
  await page.button("2D").click();
  await page.hover(/^ip-10-0-1-17.*Drain hangs/);
});

test("the table has every node with its result, and sorts", async () => {
  const page = await open(shop.url, { mode: "table", ask: "fit", with: '{"cpu":"5"}' });
  await page.sees(page.page.getByRole("row", { name: /ip-10-0-1-17/ }), /Does not fit.*requires 5000m/);
  expect(await page.page.getByRole("rowheader").count()).toBe(16);
  await page.page.getByRole("columnheader").getByRole("button", { name: "CPU" }).click();
  await page.sees(page.page.getByRole("rowheader").first(), "ip-10-0-1-150");
  await page.isAccessible();
  await page.page.getByRole("rowheader").getByRole("button", { name: "ip-10-0-1-17" }).click();
  await page.sees(page.panel, /In this result.*Does not fit/);
  expect((await page.exported("PNG")).length).toBeGreaterThan(10_000);
});

test("Back and Forward go through the questions", async () => {
  const page = await open(shop.url);
  await page.button("Removable nodes").click();
  await page.verdict("can go");
  await page.button("2 pending · do they fit?").click();
  await page.verdict("waiting pods");
  await page.page.goBack();
  await page.verdict("can go");
  await page.page.goBack();
  await page.strip.waitFor({ state: "detached" });
  await page.page.goForward();
  await page.verdict("can go");
  await page.button("Copy the command").click();
  await page.button("Copied").waitFor();
  expect(await page.page.evaluate(() => navigator.clipboard.readText())).toBe("whatif consolidate --demo shop");
  expect(JSON.parse((await page.exported("Answer")).toString()).plan).not.toHaveLength(0);
});

test("a link to a node that is gone says so, and opens for editing", async () => {
  const page = await open(shop.url, { ask: "drain", with: '{"nodes":["ip-10-0-1-177"]}', size: "nothing", mode: "4d" });
  page.allowed = /status of 404/;
  await page.sees(".strip.failed", /No answer\..*ip-10-0-1-177/);
  await page.isAccessible();
  await page.button("Edit the question").click();
  await page.field("Nodes").fill("ip-10-0-1-42");
  await page.button("Simulate drain").click();
  await page.verdict("The drain");
});

test("the theme is switched, and remembered", async () => {
  const page = await open(shop.url);
  const light = await page.picture();
  await page.button("Dark theme").click();
  expect((await page.picture()).equals(light)).toBe(false);
  await page.page.reload();
  await page.button("Light theme").waitFor();
});

test("a large cluster zooms down to a pod, and a long question can be stopped", async () => {
  const page = await open((await serveOnce(["--demo-nodes", "1500"])).url);
  await page.sees(".totals", "1,500 nodes");
  const { x, y } = await page.hover(/^ip-/);
  await page.page.mouse.dblclick(x, y);
  await page.hover(/^[\w-]+\/.*DaemonSet/);
  await page.button("Audit").click();
  await page.sees(".strip.working", /Simulating… [\d,]+ of [\d,]+/);
  await page.isAccessible();
  await page.button("Stop").click();
  await page.page.locator(".strip").waitFor({ state: "detached" });
});
