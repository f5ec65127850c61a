// Starts the Chromium that is installed: the one that $CHROMIUM names, or else the one on the PATH.

import { execFileSync } from "node:child_process";
import { type Browser, chromium } from "playwright-core";

export function launch(): Promise<Browser> {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath });
}
