import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { onDisk, scenario } from "./tab.ts";

scenario("a pupil steps through a lesson, changes an entry and carries on", async (tab) => {
  const { keyboard } = tab.page;
  await tab.visit();
  await tab.click("Lessons");
  await tab.click(/Why count takes no bool/);
  await tab.sees("#next", "var.enabled = true");
  await keyboard.press("Enter");
  await keyboard.press("PageDown");
  await tab.sees(".report", "needs a number");
  await tab.page.reload();
  await tab.sees(".report", "needs a number");
  await tab.sees("#position", /^2 of/);
  await keyboard.press("PageUp");
  await tab.sees("#position", /^1 of/);
  for (let step = 0; step < 4; step++) await tab.click("Next step");
  await tab.sees("#log .tree", /^1$/);

  await tab.click("Change this entry", tab.page.locator(".entry").first());
  await keyboard.press("Control+a");
  await keyboard.type("var.enabled = false\n");
  await tab.sees("#log .tree", /^0$/);
  await tab.click("Run all");
  await tab.sees("#log .tree", "null");
  await tab.click(/^Next lesson/);
  await tab.sees("#log h3", "One number type");
  await keyboard.type(":lesson 5\n");
  await tab.sees("#log h3", "picks a type");
});

scenario("a teacher saves a session as a transcript, and presents it", async (tab) => {
  await tab.open({});
  await tab.page.keyboard.type("# Sums\n");
  await tab.enter("var.n = 2");
  await tab.enter("[\n  var.n + 1]");
  const [download] = await Promise.all([tab.page.waitForEvent("download"), tab.click("Save as a transcript")]);
  const text = readFileSync(await download.path(), "utf8");
  assert.equal(text, "# Sums\n> var.n = 2\n> [\n.   var.n + 1]\n[\n  3,\n]\n");

  const folder = onDisk("class", { "sums.txt": text, "essay.txt": "Dear class" });
  await tab.page.locator("#pick-transcript").setInputFiles(join(folder, "essay.txt"));
  await tab.sees(".notice", "essay.txt cannot be played: line 1");
  await tab.page.locator("#pick-transcript").setInputFiles(join(folder, "sums.txt"));
  await tab.sees("#position", "0 of 2");
  const height = async () => (await tab.page.locator("#next").boundingBox())?.height ?? 0;
  const before = await height();
  await tab.click("Present in large type");
  assert.ok((await height()) > 1.4 * before);
  await tab.page.keyboard.press("Enter");
  await tab.sees("#position", "1 of 2");
  await tab.click("Run all");
  await tab.sees("#log .tree", "3");
});

scenario("a transcript among the files plays over them, and a long step is shown from its start", async (tab) => {
  const files = { "main.tf": "locals { n = 20 }", "talk.txt": "# Talk\n> range(local.n)\n> 1\n" };
  await tab.open(files, { open: "talk.txt" });
  await tab.page.setViewportSize({ width: 1440, height: 600 });
  await tab.click("Play step by step");
  await tab.sees("#position", "0 of 2");
  await tab.page.keyboard.press("PageDown");
  await tab.sees("#log .tree", "19");
  const top = async (selector: string) => (await tab.page.locator(selector).first().boundingBox())?.y ?? 0;
  const start = await top("#log .entry");
  assert.ok(start >= (await top("#scroller")));
  await tab.page.keyboard.press("PageDown");
  assert.ok((await top("#log .entry")) < start);
  await tab.sees("#position", "1 of 2");
  await tab.page.keyboard.press("PageDown");
  await tab.sees("#position", "2 of 2");
});

scenario("the function reference is searched, and its examples run", async (tab) => {
  await tab.visit();
  await tab.click("Functions");
  await tab.page.keyboard.type("file");
  const first = tab.page.locator("article").first();
  assert.match(await first.innerText(), /^file\(/);
  await tab.click("Run the example of file", first);
  await tab.sees("article .tree", "Hello");
  await first.getByRole("textbox").fill('upper(file("hello.txt"))');
  await tab.page.keyboard.press("Enter");
  await tab.sees("article .tree", /HELLO/);
});
