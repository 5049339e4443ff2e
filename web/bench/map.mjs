// Measures the dashboard: the time to its first map, and the script time of each frame while panning.
//
//   node bench/map.mjs [--demo-nodes 5000 | --url URL] [--runs 3] [--json]
//
// With --demo-nodes it serves target/release/whatif, or WHATIF_BIN.

import { parseArgs } from "node:util";
import { launchChromium, serve, whatif } from "../scripts/programs.mjs";

const { values: flags } = parseArgs({
  options: {
    "demo-nodes": { type: "string", default: "5000" },
    url: { type: "string" },
    runs: { type: "string", default: "3" },
    json: { type: "boolean" },
  },
});
const VIEWPORT = { width: 1440, height: 900 };
/** From nearly the whole map, through the zooms at which pods and then names appear, down to a few nodes. */
const ZOOMS = [1.2, 2.5, 5, 6.5, 10, 25];
const FRAMES = 60;

function quantile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.min(Math.floor(values.length * share), values.length - 1)];
}

/** Runs in the page, before its scripts: adds up the time of every frame callback and pointer handler. */
function instrument() {
  const meter = { spent: 0, nextFrame: window.requestAnimationFrame.bind(window) };
  window.meter = meter;
  window.requestAnimationFrame = (callback) =>
    meter.nextFrame((now) => {
      const began = performance.now();
      callback(now);
      meter.spent += performance.now() - began;
    });
  let began = 0;
  addEventListener(
    "pointermove",
    () => {
      began = performance.now();
    },
    { capture: true },
  );
  addEventListener("pointermove", () => {
    meter.spent += performance.now() - began;
  });
}

/** The script time since the last call, once the next frame has been drawn. */
function takeFrame(page) {
  return page.evaluate(async () => {
    await new Promise(window.meter.nextFrame);
    const { spent } = window.meter;
    window.meter.spent = 0;
    return spent;
  });
}

async function open(browser, url) {
  const page = await browser.newPage({ viewport: VIEWPORT });
  await page.addInitScript(instrument);
  await page.goto(url, { waitUntil: "commit" });
  const firstMap = await page.evaluate(
    () =>
      new Promise((resolve) =>
        new PerformanceObserver((marks) => {
          const [mark] = marks.getEntriesByName("first-map");
          // The mark is set as the drawing is issued. It is on the screen by the next frame.
          if (mark) window.meter.nextFrame(() => resolve(performance.now()));
        }).observe({ type: "mark", buffered: true }),
      ),
  );
  return { page, firstMap };
}

async function pan(page) {
  const box = await page.locator("canvas").boundingBox();
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  const rows = [];
  for (const [i, zoom] of ZOOMS.entries()) {
    await page.mouse.move(x, y);
    await page.mouse.wheel(0, -Math.log(zoom / (ZOOMS[i - 1] ?? 1)) / 0.0022);
    await page.mouse.down();
    await takeFrame(page);
    const frames = [];
    for (let frame = 1; frame <= FRAMES; frame++) {
      await page.mouse.move(x + 70 * Math.sin(frame / 5), y + 50 * Math.sin(frame / 7));
      frames.push(await takeFrame(page));
    }
    await page.mouse.up();
    rows.push({ zoom, medianMs: quantile(frames, 0.5), p95Ms: quantile(frames, 0.95), worstMs: quantile(frames, 1) });
  }
  return rows;
}

const server = flags.url ? null : await serve(["--demo-nodes", flags["demo-nodes"]], { program: whatif("release") });
const browser = await launchChromium();
try {
  const url = flags.url ?? server.url;
  const firstMapMs = [];
  let page;
  for (let run = 0; run < Number(flags.runs); run++) {
    await page?.close();
    const opened = await open(browser, url);
    firstMapMs.push(Math.round(opened.firstMap));
    page = opened.page;
  }
  const cluster = (await page.locator(".totals > span").allInnerTexts()).slice(0, 2).join(", ");
  const panning = await pan(page);
  if (flags.json) {
    console.log(JSON.stringify({ cluster, viewport: VIEWPORT, firstMapMs, panning }, null, 2));
  } else {
    console.log(`${cluster}, at ${VIEWPORT.width}×${VIEWPORT.height} in Chromium ${browser.version()}`);
    console.log(
      `First map, from an empty browser cache: ${quantile(firstMapMs, 0.5)} ms (runs: ${firstMapMs.join(", ")})`,
    );
    console.log("Script time of a frame while panning, in ms:\n   zoom  median     p95   worst");
    for (const row of panning)
      console.log(
        Object.values(row)
          .map((value) => value.toFixed(1).padStart(7))
          .join(" "),
      );
  }
} finally {
  await browser.close();
  await server?.stop();
}
