import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { deflateSync } from "node:zlib";
import { fromPayload } from "../page/work/link.ts";
import { scenario, Tab } from "./tab.ts";

const VERSION_1 = JSON.parse(readFileSync(new URL("formats/version-1.json", import.meta.url), "utf8"));
const packed = (content: string | Buffer) => `#work=${deflateSync(content).toString("base64url")}`;

scenario("work survives a reload, and a link does not overwrite it", async (tab) => {
  await tab.visit();
  await tab.rewrite('locals { mine = "first" }');
  await tab.enter("upper(local.mine)");
  await tab.page.reload();
  await tab.sees("#log .tree", '"FIRST"');
  await tab.click("Share");
  const link = await tab.link();

  await tab.visit(VERSION_1.link);
  await tab.sees("#log .tree", "9");
  await tab.rewrite("size = 10");
  await tab.sees("#saved", "Saved");
  await tab.page.reload();
  await tab.sees("#log .tree", "10");
  await tab.click("Open");
  await tab.click(/^A subnet for each zone/, tab.page.locator(".stored"));
  await tab.sees(".value", '"first"');
  await tab.page.goBack();
  await tab.sees("#log .tree", "10");

  await tab.page.evaluate("localStorage.clear()");
  await tab.visit(link);
  await tab.sees("#log .tree", '"FIRST"');
});

scenario("two tabs on the same work keep both versions", async (tab) => {
  await tab.visit();
  await tab.rewrite("# shared");
  await tab.sees("#saved", "Saved");
  const other = new Tab(await tab.page.context().newPage());
  await other.visit();
  await other.rewrite("# from the second");
  await tab.page.locator("#saved:empty").waitFor({ state: "attached" });
  await tab.rewrite("# from the first");
  await tab.sees("#saved", "Saved");
  assert.deepEqual((await tab.stored()).match(/from the \w+/g)?.sort(), ["from the first", "from the second"]);
});

scenario("stored work of version 1 opens, and that of a later one is left alone", async (tab) => {
  await tab.visit();
  await tab.page.evaluate(`localStorage.setItem("tfsh.work.later", '{"version": 2}')`);
  await tab.visit();
  await tab.sees(".notice", "needs a newer playground");
  await tab.page.evaluate(({ key, stored }) => localStorage.setItem(key, stored), VERSION_1);
  await tab.visit();
  await tab.sees("#log .tree", "9");
  assert.match(await tab.stored(), /version\\": 2/);
});

scenario("secrets and states stay out of storage and links until the user agrees", async (tab) => {
  const declared = 'variable "key" {\n  sensitive = true\n}\n';
  const state = '{"version": 4, "lineage": "a-lineage", "resources": []}';
  await tab.open({ "main.tf": declared, "terraform.tfstate": state });
  await tab.enter('var.key = "opensesame"');
  await tab.sees(".notice", /terraform.tfstate is a state; entry 1 sets the sensitive variable key/);
  await tab.rewrite(`${declared}locals { password = "swordfish" }`);
  await tab.sees(".notice", "main.tf sets password");
  assert.doesNotMatch(await tab.stored(), /opensesame|a-lineage|swordfish/);
  assert.match(await tab.stored(), /sensitive = true/);

  await tab.click("Share");
  const shared = async () => JSON.stringify(await fromPayload((await tab.link()).slice("#work=".length)));
  assert.doesNotMatch(await shared(), /opensesame|a-lineage|swordfish/);
  await tab.page.getByLabel("Put them in the link anyway").check();
  assert.match(await shared(), /swordfish.*a-lineage.*opensesame/);
  await tab.click("Close");
  await tab.click("Store secrets too");
  assert.match(await tab.stored(), /swordfish.*a-lineage.*opensesame/);
});

scenario("a link that cannot be opened gets a message, and a page that works", async (tab) => {
  const links: [string, string][] = [
    [VERSION_1.link.slice(0, -20), "cut short"],
    ["#work=%%%", "damaged"],
    [packed('{"version": 7}'), "needs a newer playground"],
    [packed('{"version": 1, "files": 3}'), '"files" is not a list'],
    [packed(Buffer.alloc(65 << 20, " ")), "limit of 64 MiB"],
    ["#lesson=99", "names nothing"],
  ];
  for (const [fragment, message] of links) {
    await tab.visit(fragment);
    await tab.sees(".notice.error", message);
    await tab.sees("#log .tree", "10.0.2.0/24");
  }
});

scenario("full storage is reported", async (tab) => {
  await tab.open({ "main.tf": "", "large.txt": "0123456789\n".repeat(600_000) });
  await tab.rewrite("locals { a = 1 }");
  await tab.sees(".notice", "storage is full");
});
