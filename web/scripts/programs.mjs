// Finds and starts the programs that the tests and the benchmark use.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { devNull } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

export function whatif(profile = "debug") {
  return process.env.WHATIF_BIN ?? resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", profile, "whatif");
}

export function launchChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const onPath = names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  const executablePath = process.env.CHROMIUM ?? onPath;
  if (!executablePath) throw new Error("Chromium is not on PATH: install it, or set CHROMIUM to the program.");
  // The flag allows WebGL without a graphics card.
  return chromium.launch({ executablePath, args: ["--enable-unsafe-swiftshader"] });
}

/** Starts a program, and waits for a line of its output to match. */
export async function start(program, args, pattern) {
  // With no kubeconfig, nothing can switch to a real cluster.
  const child = spawn(program, args, { env: { ...process.env, KUBECONFIG: devNull } });
  const exited = once(child, "close");
  let printed = "";
  const match = new Promise((found) => {
    for (const input of [child.stdout, child.stderr]) {
      createInterface({ input }).on("line", (line) => {
        printed += `${line}\n`;
        if (pattern.test(line)) found(pattern.exec(line)[0]);
      });
    }
  });
  const found = await Promise.race([match, exited.then(() => null)]);
  if (found === null) throw new Error(`${program} ended early:\n${printed}`);
  const stop = async () => {
    child.kill();
    await exited;
  };
  return { found, stop };
}

export async function serve(args, { program = whatif(), port = 0 } = {}) {
  const { found, stop } = await start(
    program,
    ["serve", "--listen", `127.0.0.1:${port}`, ...args],
    /http:\/\/127\.0\.0\.1:\d+/,
  );
  return { url: `${found}/`, stop };
}
