// A browser tab with the page in it, and the things that a user does there.

import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import type { BrowserContextOptions, Locator, Page } from "playwright-core";
import { toFragment } from "../page/work/link.ts";
import { newWork, type Work } from "../page/work/work.ts";
import { PAGE } from "./built.ts";
import { launch } from "./chromium.ts";

const browser = await launch();
const scratch = mkdtempSync(join(tmpdir(), "tfsh-playground-"));
after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

export class Tab {
  readonly page: Page;

  constructor(page: Page) {
    this.page = page;
  }

  async visit(fragment = ""): Promise<void> {
    await this.page.goto("about:blank");
    await this.page.goto(PAGE.href + fragment);
    await this.page.locator("html:not(.starting)").waitFor();
  }

  async open(texts: Record<string, string>, more: Partial<Work> = {}): Promise<void> {
    const files = Object.entries(texts).map(([path, text]) => ({ path, text }));
    await this.visit(await toFragment(newWork({ files, ...more })));
  }

  /** Waits until something that the selector finds has the text. */
  async sees(selector: string, hasText: string | RegExp = ""): Promise<void> {
    await this.page.locator(selector, { hasText }).first().waitFor();
  }

  /** Waits until the file is in the editor. */
  edits(path: string): Promise<void> {
    return this.sees(`.file[aria-current="true"][title="${path}"]`);
  }

  async click(name: string | RegExp, within: Page | Locator = this.page): Promise<void> {
    await within.getByRole("button", { name, exact: true }).last().click();
  }

  /** Runs an entry, and gives its part of the console. */
  async enter(text: string): Promise<Locator> {
    const entry = this.page.locator("#log .entry").nth(await this.page.locator("#log .entry").count());
    await this.page.locator("#prompt .cm-content").focus();
    await this.page.keyboard.insertText(text);
    await this.page.keyboard.press("Enter");
    await entry.and(this.page.locator('[aria-busy="false"]')).waitFor();
    return entry;
  }

  async answer(text: string): Promise<string> {
    return (await this.enter(text)).locator(".tree, .said, .report, .failure").last().innerText();
  }

  async rewrite(text: string): Promise<void> {
    await this.page.locator("#editor .cm-content").focus();
    await this.page.keyboard.press("Control+a");
    await this.page.keyboard.insertText(text);
  }

  async name(path: string): Promise<void> {
    await this.page.locator("dialog input").fill(path);
    await this.page.keyboard.press("Enter");
  }

  stored(): Promise<string> {
    return this.page.evaluate("JSON.stringify(Object.values(localStorage))");
  }

  /** The fragment of the link in the open Share dialog. */
  async link(): Promise<string> {
    await this.sees("dialog [role=status]", "characters");
    return new URL(await this.page.getByLabel("Link", { exact: true }).inputValue()).hash;
  }
}

/** A test in a fresh browser profile. It also fails if the page throws, complains or makes a request. */
export function scenario(name: string, play: (tab: Tab) => Promise<void>, options: BrowserContextOptions = {}): void {
  test(name, async () => {
    const context = await browser.newContext({ viewport: { width: 1440, height: 900 }, ...options });
    const faults: string[] = [];
    context.setDefaultTimeout(60_000);
    context.on("weberror", (error) => faults.push(String(error.error())));
    context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    context.on(
      "request",
      (request) => /^(blob|data):/.test(request.url()) || request.url() === PAGE.href || faults.push(request.url()),
    );
    context.on("dialog", (dialog) =>
      dialog.type() === "beforeunload" ? dialog.accept() : faults.push(dialog.message()),
    );
    try {
      await play(new Tab(await context.newPage()));
    } finally {
      await context.close();
      assert.deepEqual(faults, []);
    }
  });
}

/** Writes files under a new folder of this name, and gives its path. */
export function onDisk(name: string, files: Record<string, string | Uint8Array>): string {
  const folder = join(mkdtempSync(join(scratch, "disk-")), name);
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}
