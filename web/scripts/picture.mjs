// Takes docs/dashboard.png, the README's picture: a drain in the shop demo.

import { join } from "node:path";
import { launchChromium, ROOT, serve } from "./programs.mjs";

const server = await serve(["--demo", "shop"]);
const browser = await launchChromium();
try {
  const page = await browser.newPage({
    viewport: { width: 1440, height: 880 },
    deviceScaleFactor: 1.4,
    colorScheme: "light",
  });
  await page.goto(`${server.url}#${new URLSearchParams({ ask: "drain", with: '{"nodes":["ip-10-0-2-23"]}' })}`);
  await page.locator(".strip.verdict").waitFor();
  await page.evaluate(async () => {
    await document.fonts.ready;
    for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
  });
  await page.screenshot({ path: join(ROOT, "docs/dashboard.png") });
} finally {
  await browser.close();
  await server.stop();
}
