import assert from "node:assert/strict";
import { scenario } from "./tab.ts";

/** Takes minutes, within every limit. */
const SLOW = '[for n in range(1000) : bcrypt("a", 14)]';

scenario("a long entry can be stopped, and the files and declarations stay", async (tab) => {
  await tab.open({ "main.tf": "locals { a = 1 }" }, { entries: ["var.n = 2", SLOW, "3"] });
  await tab.sees("#stop");
  await tab.rewrite("locals { a = 40 }");
  await tab.click("Stop");
  await tab.sees(".failure", "Stopped");
  assert.equal(await tab.answer("local.a + var.n"), "42");
  await tab.sees(".value", "40");
});

scenario("a slow value in a file holds up neither the console nor its own repair", async (tab) => {
  await tab.open({ "main.tf": `locals { a = ${SLOW} }` });
  await tab.sees("#stop");
  assert.equal(await tab.answer("1 + 1"), "2");
  await tab.rewrite("locals { a = 7 }");
  await tab.sees(".value", "7");
});

scenario("nesting answers up to the limit, and past it gets a message", async (tab) => {
  await tab.open({});
  const shapes = [
    ["[", "]"],
    ["{a=", "}"],
    ["abs(", ")"],
    ['"${', '}"'],
    ["(true ? ", " : 0)"],
    ["[for x in [1] : ", "][0]"],
  ] as const;
  for (const [open, close] of shapes) {
    const nested = (depth: number) => open.repeat(depth) + 1 + close.repeat(depth);
    assert.doesNotMatch(await tab.answer(nested(60)), /error|browser/, open);
    assert.doesNotMatch(await tab.answer(nested(300)), /browser/, open);
    assert.match(await tab.answer(nested(5000)), /limit of 320 levels/, open);
  }
  assert.match(await tab.answer('jsondecode(join("", [for n in range(1000) : "[[[["]))'), /limit of 320 levels/);
});

scenario("a long chain of references gets an answer or the limit", async (tab) => {
  const link = (n: number) => `resource "terraform_data" "r${n + 1}" { input = terraform_data.r${n}.input }\n`;
  const chain = Array.from({ length: 1000 }, (_, n) => link(n)).join("");
  await tab.open({ "main.tf": `resource "terraform_data" "r0" { input = 1 }\n${chain}` }, { plan: true });
  assert.match(await tab.answer("terraform_data.r1000.input"), /limit of \d+ values in one chain/);
  assert.equal(await tab.answer("terraform_data.r80.input"), "1");
});

scenario("a huge answer is shown a part at a time, and a larger one is refused", async (tab) => {
  await tab.open({});
  const entry = await tab.enter("setproduct(range(500), range(500))");
  assert.ok((await entry.locator(".row").count()) < 200);
  await tab.sees(".reply", /leaves out the last/);
  await tab.click(/^Show more/);
  assert.ok((await entry.locator(".row").count()) > 200);
  assert.match(await tab.answer("setproduct(range(1000), range(1000), range(1000))"), /limit/);
});

scenario("users' text is never markup", async (tab) => {
  const markup = "<img src=x class=made><b class=made>";
  const entries = [`# ${markup} \`${markup}\``, `"${markup}"`, `tonumber("${markup}")`];
  const text = `locals {\n  a = "${markup}"\n  b = tonumber("${markup}")\n}`;
  await tab.open({ [`${markup}.tf`]: text }, { title: markup, entries });
  for (const place of [".narration", ".tree", ".report", ".value", "#problems", "#file-list"])
    await tab.sees(place, markup);
  await tab.enter("1");
  await tab.click("Open");
  await tab.sees(".stored", markup);
  assert.equal(await tab.page.locator(".made").count(), 0);
});
