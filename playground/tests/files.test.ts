import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { onDisk, scenario, type Tab } from "./tab.ts";

async function drop({ page }: Tab, ...files: string[]) {
  const session = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    await session.send("Input.dispatchDragEvent", {
      type,
      x: 500,
      y: 300,
      data: { items: [], files, dragOperationsMask: 1 },
    });
  }
}

scenario("the page opens on an example, whose values follow the keys and the console", async (tab) => {
  await tab.visit();
  await tab.sees("#log .tree", "10.0.2.0/24");
  await tab.sees(".value", '"10.0.0.1"');
  await tab.page.locator("#editor .text", { hasText: "10.0.0.0/16" }).click();
  for (const key of ["End", ...Array(10).fill("ArrowLeft"), "7"]) await tab.page.keyboard.press(key);
  await tab.sees(".value", '"107.0.0.1"');
  await tab.sees("#stale");
  await tab.click("Run again");
  await tab.sees("#log .tree", "107.0.2.0/24");
  await tab.enter('var.zones = ["a"]');
  await tab.sees(".value", '"shop-small"');
  await tab.page.locator(".value", { hasText: "shop-small" }).click();
  await tab.sees("#log .entry:last-child .tree", '"shop-small"');
});

scenario("errors are underlined, listed and cleared", async (tab) => {
  await tab.open({ "main.tf": "locals {\n  size = 1\n  next = local.sise + 1\n}\n" });
  await tab.sees(".cm-lintRange-error", "local.sise");
  await tab.sees("#problems", /main.tf:3.*did you mean local.size/);
  await tab.page.locator(".cm-lintRange-error").hover();
  await tab.sees(".cm-tooltip-lint", "not declared");
  await tab.rewrite("locals {\n  size = (\n");
  await tab.sees("#editor.outdated");
  await tab.rewrite("locals {\n  size = 2\n}");
  await tab.sees("#verdict", "No problems");
  assert.equal(await tab.page.locator(".cm-lintRange").count(), 0);
});

scenario("a file completes references while it is broken", async (tab) => {
  await tab.open({ "main.tf": 'variable "region" { default = "north" }\n' });
  await tab.sees(".value", "north");
  await tab.page.locator("#editor .cm-content").focus();
  await tab.page.keyboard.press("Control+End");
  await tab.page.keyboard.type("locals {\nplace = var.", { delay: 30 });
  await tab.sees(".cm-tooltip-autocomplete", "region");
  await tab.page.keyboard.press("Tab");
  await tab.sees(".cm-line", /^ {2}place = var.region"north"$/);
});

scenario("files are added in subfolders, renamed, deleted and brought back", async (tab) => {
  await tab.open({ "main.tf": 'module "app" {\n  source = "./app"\n  size = 4\n}\n' });
  await tab.click("New file");
  await tab.name("main.tf/x");
  await tab.sees("dialog", "cannot share a name");
  await tab.name("app/x.tf");
  await tab.edits("app/x.tf");
  await tab.rewrite('variable "size" {}\noutput "twice" { value = var.size * 2 }\n');
  await tab.sees(".value", "8");
  await tab.sees("#instance", "module.app");
  await tab.click("Rename this file");
  await tab.name("app/main.tf");
  await tab.edits("app/main.tf");
  assert.equal(await tab.answer("module.app.twice"), "8");
  await tab.click("Delete this file");
  assert.match(await tab.answer("module.app.twice"), /^error/);
  await tab.click("Undo");
  assert.equal(await tab.answer("module.app.twice"), "8");
});

scenario("a dropped folder becomes new work, and a dropped file joins it", async (tab) => {
  const folder = onDisk("shop", {
    "live/main.tf": 'variable "size" { default = 1 }\r\nmodule "m" { source = "../m" }\r\n',
    "live/.git/config": "",
    "m/main.tf": 'output "o" { value = "inner" }',
    "logo.png": new Uint8Array([0x89, 0xff]),
  });
  await tab.visit();
  await drop(tab, folder);
  await tab.sees(".notice", "logo.png (not UTF-8 text)");
  assert.deepEqual(await tab.page.locator(".file").allInnerTexts(), ["main.tf", "main.tf"]);
  assert.equal(await tab.answer("module.m.o"), '"inner"');

  await tab.page.locator("#editor .cm-content").press("Enter");
  const [download] = await Promise.all([tab.page.waitForEvent("download"), tab.click("Download this file")]);
  assert.match(readFileSync(await download.path(), "utf8"), /^\r\nvariable.*\r\nmodule.*\r\n$/);

  await drop(tab, join(onDisk("more", { "big.tfvars": "size = 9" }), "big.tfvars"));
  await tab.edits("big.tfvars");
  assert.equal(await tab.answer("var.size"), "9");
  await tab.page.getByLabel("Use as -var-file", { exact: true }).click();
  assert.equal(await tab.answer("var.size"), "1");
});

scenario("a state, a mock and a saved plan each supply attributes", async (tab) => {
  await tab.visit("#example=state");
  assert.equal(await tab.answer("local.names.blue"), '"blue-calm-otter"');
  await tab.visit("#example=mocks");
  assert.equal(await tab.answer("length(aws_subnet.private)"), "2");

  const recorded = JSON.parse(
    readFileSync(new URL("../../tests/cases/saved-plan.jsonl", import.meta.url), "utf8").split("\n")[0] ?? "",
  );
  const [path = ""] = Object.keys(recorded.files).filter((name) => recorded.args.join().includes(name));
  const { [path]: plan, ...files } = recorded.files;
  await tab.open(files);
  await tab.page.locator("#pick-files").setInputFiles(join(onDisk("plan", { [path]: plan }), path));
  await tab.sees("#file-use", "-plan-file");
  assert.equal(await tab.answer(recorded.input), recorded.output.trimEnd());
});
