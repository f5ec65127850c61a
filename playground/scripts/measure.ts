// Times the built page beside the native program: `npx tsx scripts/measure.ts TFSH FOLDER`.
// FOLDER is a root module with a main.tf. docs/playground.md says what each figure is.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { Page } from "playwright-core";
import { toFragment } from "../page/work/link.ts";
import { newWork, type Work } from "../page/work/work.ts";
import { PAGE } from "../tests/built.ts";
import { launch } from "../tests/chromium.ts";

const [LOADS, KEYS] = [7, 21];
/** A quick typist's, in milliseconds. */
const BETWEEN_KEYS = 120;
const PROBE = 'locals { typed = "" }\n';

const [program, folder] = process.argv.slice(2).map((path) => resolve(path));
if (!program || !folder) throw new Error("usage: tsx scripts/measure.ts TFSH FOLDER");
const files = readdirSync(folder)
  .filter((path) => path.endsWith(".tf"))
  .map((path) => ({ path, text: readFileSync(join(folder, path), "utf8") }));

/** Gives the page `seen(selector, text)`: its clock when such an element first appears. */
const WATCH = `
  window.seen = (selector, text = "") => new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (![...document.querySelectorAll(selector)].some((found) => found.textContent.includes(text))) return;
      observer.disconnect();
      resolve(performance.now());
    });
    observer.observe(document, { childList: true, subtree: true, characterData: true });
  });
  window.firstAnswer = seen("#log .tree");
  addEventListener("keydown", ({ timeStamp }) => { window.pressed = timeStamp; }, { capture: true });`;

/** In a new profile, so that nothing is cached. */
async function inPage<Found>(work: Partial<Work> | undefined, use: (page: Page) => Promise<Found>): Promise<Found> {
  const context = await browser.newContext({ viewport: { width: 1440, height: 900 } });
  await context.addInitScript(WATCH);
  const page = await context.newPage();
  await page.goto(PAGE.href + (work ? await toFragment(newWork(work)) : ""));
  return use(page).finally(() => context.close());
}

async function firstAnswers(work?: Partial<Work>): Promise<number[]> {
  const times: number[] = [];
  while (times.length < LOADS) times.push(await inPage(work, (page) => page.evaluate<number>("firstAnswer")));
  return times;
}

/** Types into a local at the top of the file, which has the whole file read and evaluated again. */
function keysToValues(open: string, plan: boolean): Promise<number[]> {
  const probed = files.map(({ path, text }) => ({ path, text: path === open ? PROBE + text : text }));
  return inPage({ files: probed, open, plan }, async (page) => {
    await page.locator("#verdict:not(:empty)").waitFor();
    await page.locator("#editor .cm-content").focus();
    for (let column = 0; column <= PROBE.indexOf('"'); column++) await page.keyboard.press("ArrowRight");
    const times: number[] = [];
    while (times.length < KEYS) {
      await page.waitForTimeout(BETWEEN_KEYS);
      await page.evaluate(`void (window.fresh = seen(".value", '"${"7".repeat(times.length + 1)}"'))`);
      await page.keyboard.press("7");
      times.push(await page.evaluate<number>("fresh.then((now) => now - pressed)"));
    }
    return times;
  });
}

function natively(cwd: string, input: string, flags: string[] = []): number[] {
  return Array.from({ length: KEYS }, () => {
    const start = performance.now();
    execFileSync(program ?? "", flags, { cwd, input, stdio: ["pipe", "ignore", "ignore"] });
    return performance.now() - start;
  });
}

function report(name: string, inBrowser: number[], native: number[]): void {
  const median = (times: number[]): string => (times.toSorted((a, b) => a - b)[times.length >> 1] ?? 0).toFixed(0);
  console.log(`| ${name} | ${median(inBrowser)} ms | ${Math.max(...inBrowser).toFixed(0)} ms | ${median(native)} ms |`);
}

const browser = await launch();
const lines = files.reduce((sum, { text }) => sum + text.split("\n").length - 1, 0);
console.log(`Chromium ${browser.version()}; a module of ${lines} lines in ${files.length} files\n`);
console.log("| | page, median | page, slowest | native, median |\n| --- | --- | --- | --- |");

const example = fileURLToPath(new URL("../examples/1-subnets", import.meta.url));
report("first answer, the opening example", await firstAnswers(), natively(example, "local.subnets\n"));
const question = `var.${/^variable "(.+?)"/m.exec(files.map(({ text }) => text).join("\n"))?.[1]}`;
const linked = await firstAnswers({ files, entries: [question] });
report("first answer, the module from a link", linked, natively(folder, `${question}\n`));

const listings = { "main.tf": ":locals", "variables.tf": ":vars", "outputs.tf": ":outputs" };
for (const [path, listing] of Object.entries(listings).filter(([name]) => files.some((file) => file.path === name))) {
  for (const flags of [[], ["-plan"]]) {
    const times = await keysToValues(path, flags.length > 0);
    report(`key to values, ${[path, ...flags].join(" ")}`, times, natively(folder, `${listing}\n`, flags));
  }
}
await browser.close();
