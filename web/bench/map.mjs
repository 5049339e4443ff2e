// Measures the dashboard: the time to its first map, and the script time of each frame while panning.
//
//   node bench/map.mjs [--demo-nodes 5000 | --url URL] [--runs 3] [--frames 60] [--json]
//
// With --demo-nodes it serves target/release/whatif, or WHATIF_BIN.

import { parseArgs } from "node:util";
import { launchChromium, serve, whatif } from "../scripts/programs.mjs";

const { values: flags } = parseArgs({
  options: {
    "demo-nodes": { type: "string", default: "5000" },
    url: { type: "string" },
    runs: { type: "string", default: "3" },
    frames: { type: "string", default: "60" },
    json: { type: "boolean" },
  },
});
const VIEWPORT = { width: 1440, height: 900 };
/** From nearly the whole map, through the zooms at which pods and then names appear, down to a few nodes. */
const ZOOMS = [1.2, 2.5, 5, 6.5, 10, 25];

function quantile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.min(Math.floor(values.length * share), values.length - 1)];
}

/** The page's own thread is timed by its CPU clock, which other work on the machine does not stretch. */
async function scriptClock(page) {
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  return async () => {
    const { metrics } = await session.send("Performance.getMetrics");
    return 1000 * metrics.find(({ name }) => name === "ScriptDuration").value;
  };
}

function nextFrame(page) {
  return page.evaluate(() => new Promise(requestAnimationFrame));
}

/** Runs in the page. The mark is set as the drawing is issued, and it is on the screen by the next frame. */
function firstMapTime() {
  return new Promise((resolve) => {
    const observer = new PerformanceObserver((marks) => {
      if (marks.getEntriesByName("first-map").length > 0) requestAnimationFrame(() => resolve(performance.now()));
    });
    observer.observe({ type: "mark", buffered: true });
  });
}

async function pan(page) {
  const scriptMs = await scriptClock(page);
  const box = await page.locator("canvas").boundingBox();
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  const rows = [];
  for (const [i, zoom] of ZOOMS.entries()) {
    await page.mouse.move(x, y);
    await page.mouse.wheel(0, -Math.log(zoom / (ZOOMS[i - 1] ?? 1)) / 0.0022);
    await page.mouse.down();
    await nextFrame(page);
    const frames = [];
    for (let frame = 1; frame <= Number(flags.frames); frame++) {
      const before = await scriptMs();
      await page.mouse.move(x + 70 * Math.sin(frame / 5), y + 50 * Math.sin(frame / 7));
      await nextFrame(page);
      frames.push((await scriptMs()) - before);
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
    page = await browser.newPage({ viewport: VIEWPORT });
    await page.goto(url, { waitUntil: "commit" });
    firstMapMs.push(Math.round(await page.evaluate(firstMapTime)));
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
    console.log("Script time of a frame while panning, in CPU ms:\n   zoom  median     p95   worst");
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
