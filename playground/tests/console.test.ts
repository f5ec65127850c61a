import assert from "node:assert/strict";
import { scenario } from "./tab.ts";

scenario("the prompt completes, continues lines and remembers", async (tab) => {
  const { keyboard } = tab.page;
  await tab.open({});
  await keyboard.type("cidrh");
  await tab.sees(".cm-tooltip-autocomplete", "cidrhost");
  await keyboard.press("Tab");
  await tab.sees("#signature", "cidrhost(prefix");
  await keyboard.type('\n"10.0.0.0/8", 5\n)\n');
  await tab.sees("#log .tree .text", "10.0.0.5");
  await keyboard.type("draft");
  await keyboard.press("ArrowUp");
  assert.deepEqual(await tab.page.locator("#prompt .cm-line").allTextContents(), [
    "cidrhost(",
    '  "10.0.0.0/8", 5',
    ")",
  ]);
  await keyboard.press("ArrowDown");
  await tab.sees("#prompt", /^draft$/);
  await keyboard.press("Control+c");
  await keyboard.type("<<EOT\n  a\nb\nEOT\n");
  await tab.sees("#log .entry:last-child .row", /^b$/);
  assert.match(await tab.answer("timestamp()"), new RegExp(`^"${new Date().getUTCFullYear()}-`));
  assert.notEqual(await tab.answer("uuid()"), await tab.answer("uuid()"));
});

scenario("an answer folds, has its type, and explains itself as things stood", async (tab) => {
  await tab.open({}, { entries: ["var.n = 1", "var.zone: string"] });
  const entry = await tab.enter('{ ports = tolist([var.n, "http"]), zone = var.zone, text = "a[\\n]" }');
  assert.match(await entry.locator(".type").innerText(), /ports = list\(string\)/);
  assert.equal(await entry.locator("summary").count(), 2);
  await entry.locator("summary", { hasText: "ports" }).click();
  assert.doesNotMatch(await entry.locator(".tree").innerText(), /http/);
  await tab.enter("var.n = 2");
  await tab.click(":explain", entry);
  await tab.sees(".insight", '1 (number) → "1"');
  await tab.click(":why", entry);
  await tab.sees(".insight", "var.zone (session) has no value");
  await tab.click(":steps", entry);
  await tab.sees(".insight", /tolist\(\[var.n/);
});

scenario("Plan and OpenTofu are switches", async (tab) => {
  await tab.open({ "main.tf": 'resource "terraform_data" "a" { input = 5 }' }, { entries: ["terraform_data.a.input"] });
  await tab.sees("#log .tree", "known after apply");
  const plan = tab.page.getByRole("switch", { name: "Plan" });
  await plan.click();
  await tab.sees("#log .tree", /^5$/);
  await tab.enter(":plan off");
  assert.equal(await plan.isChecked(), false);
  await tab.rewrite('resource "terraform_data" "a" {\n  lifecycle { enabled = false }\n}');
  assert.match(await tab.answer("terraform_data.a == null"), /^error/);
  await tab.page.getByRole("switch", { name: "OpenTofu" }).click();
  await tab.page.getByRole("switch", { name: "Plan" }).click();
  await tab.enter("terraform_data.a == null");
  await tab.sees("#log .entry:last-child .tree", /^true$/);
});

scenario(":scope shows at the prompt, and :save adds a file", async (tab) => {
  await tab.visit("#example=modules");
  await tab.enter(':scope module.service["worker"]');
  await tab.sees("#scope", "worker");
  await tab.page.getByTitle("modules/service/main.tf").click();
  await tab.sees(".value", "worker-01");
  await tab.open({}, { entries: ["local.kept = 6 * 7"] });
  await tab.enter(":save kept.tf");
  await tab.edits("kept.tf");
  await tab.sees(".value", "42");
});
