// What the module says about texts and files, with no browser.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { test } from "node:test";
import { Language } from "../page/engine/language.ts";
import { Refusal } from "../page/engine/library.ts";
import { fromBase85, toBase85 } from "../page/packing.ts";
import { fromPayload, toFragment } from "../page/work/link.ts";
import { SecretFinder } from "../page/work/secrets.ts";
import { newWork, readWork } from "../page/work/work.ts";
import { PAGE, startLibrary } from "./built.ts";

const library = await startLibrary();
const language = new Language(library);
const filesOf = (texts: Record<string, string>) => Object.entries(texts).map(([path, text]) => ({ path, text }));
const open = (texts: Record<string, string>, root = "") =>
  library.call("open", { setup: { files: filesOf(texts), root, flags: [] }, entries: [] });

test("the page is at most 3 MB", () => {
  assert.ok(statSync(PAGE).size <= 3_000_000, `${statSync(PAGE).size} bytes`);
});

test("what the page packs comes back whole, at any length", () => {
  for (let length = 0; length < 260; length++) {
    for (const byte of [(at: number) => at * 151, () => 255]) {
      const bytes = Uint8Array.from({ length }, (_, at) => byte(at));
      assert.doesNotMatch(toBase85(bytes), /</);
      assert.deepEqual(fromBase85(toBase85(bytes)), bytes);
    }
  }
});

test("places count UTF-16 units, from the top folder", () => {
  open({ "app/main.tf": 'locals {\r\n  a = ["😀", local.b]\r\n}\r\n' }, "app");
  const places = library.call("problems", {}).map(({ place }) => place);
  assert.deepEqual(places, [{ path: "app/main.tf", from: [2, 13], to: [2, 20] }]);
  assert.deepEqual(language.colour('"😀" + 1').at(-1), ["constant", 7, 8]);
});

test("the root module's folder is the working folder, and nothing is above the files", () => {
  open({ "app/main.tf": "", "top.txt": "" }, "app");
  const text = 'jsonencode([path.cwd, fileexists("../top.txt"), fileexists("../../top.txt")])';
  assert.equal(JSON.parse(library.call("run", { text }).answers[0]?.text ?? ""), '["/playground/app",true,false]');
});

test("no value or question gives a secret away", () => {
  open({
    "main.tf": `variable "key" {\n sensitive = true\n default = "opensesame"\n}
locals { both = [1, { (var.key) = 2 }] }
output "plain" {\n sensitive = true\n value = "opensesame"\n}`,
  });
  const found = library.call("values", { path: "main.tf" });
  assert.equal(found?.values.length, 3);
  assert.doesNotMatch(JSON.stringify(found), /opensesame/);
});

test("the values in a file, and a look back, have what the console has stored", () => {
  open({ "main.tf": 'variable "id" {}\ndata "a_b" "c" {}\nlocals { d = data.a_b.c.d }' });
  const run = (text: string) => library.call("run", { text }).answers[0]?.text;
  const earlier = ["var.id = uuid()", "data.a_b.c.d = 4"];
  earlier.forEach(run);
  const id = run("var.id");
  const values = library.call("values", { path: "main.tf" })?.values.toSorted((a, b) => a.line - b.line);
  assert.deepEqual(
    values?.map(({ text }) => text),
    [id, "4"],
  );
  assert.equal(library.call("lookBack", { earlier, later: ["var.id"], text: ":explain var.id" }).answers[0]?.text, id);
});

test("secrets are found in files and entries, also half typed", () => {
  const declared = 'variable "key" {\n  type = string\n  sensitive = true\n}\n';
  const found = (texts: Record<string, string>, ...entries: string[]) =>
    new SecretFinder(language, []).find(newWork({ files: filesOf(texts), entries })).map(({ key }) => key);
  assert.deepEqual(found({ "a.tf": declared, "b.tfvars": 'key = "x"', "c.tfvars": 'other = "x"' }), ["b.tfvars"]);
  assert.deepEqual(found({ "a.tf": declared, "b.tfvars.json": '{"key": "x"}' }), ["b.tfvars.json"]);
  assert.deepEqual(found({ "a.tf": declared, "b.tf": 'module "m" {\n key = var.key\n x = 1\n}' }), []);
  assert.deepEqual(found({ "a.tf": declared }, "var.key", 'var.key = "x', 'var.key == ""'), ['var.key = "x']);
  assert.deepEqual(found({ "a.tf": 'variable "key" {\n default = {\n a = 1\n }\n sensitive = true' }), ["a.tf"]);
  assert.deepEqual(found({ "a.tf": 'variable "key" {\n default = null\n sensitive = true\n}' }), []);
  assert.deepEqual(found({ "a.tf": 'variable "n" {\n default = 1\n}\noutput "o" {\n sensitive = true\n}' }), []);
  assert.deepEqual(found({ "a.tf": 'locals { db_password = "x" }', "b.tf": "locals { password = var.x }" }), ["a.tf"]);
  assert.deepEqual(found({}, 'sensitive("x")', "sensitive(var.x)"), ['sensitive("x")']);
  assert.deepEqual(found({ "old.json": '{"terraform_version": "1.0.0", "lineage": ""}' }), ["old.json"]);
  const asJson = '{"variable": {"key": {"sensitive": true}, "n": {"default": 1}}}';
  assert.deepEqual(found({ "a.tf.json": asJson, "b.tfvars": 'key = "x"' }), ["b.tfvars"]);
});

test("a link of version 1 opens as it always has", async () => {
  const { link, work } = JSON.parse(readFileSync(new URL("formats/version-1.json", import.meta.url), "utf8"));
  assert.deepEqual(await fromPayload(link.slice("#work=".length)), work);
  assert.deepEqual(await fromPayload((await toFragment(work)).slice("#work=".length)), work);
});

test("work that cannot be read is refused with the cause", () => {
  const file = (path: string) => ({ path, text: "" });
  assert.deepEqual(readWork({ version: 1, later: true }), newWork({}));
  assert.throws(() => readWork({ version: 2 }), /newer playground/);
  assert.throws(() => readWork(null), /not an object/);
  assert.throws(() => readWork({ version: 1, entries: [1] }), /"entries" is not text/);
  assert.throws(() => readWork({ version: 1, files: [file("../a")] }), /Write a path/);
  assert.throws(() => readWork({ version: 1, files: [file("a"), file("a/b")] }), /cannot share a name/);
});

test("a transcript reads alike with a byte order mark and CRLF", () => {
  const text = "# Title\n\n# More\n> [\n.   1]\n[\n  1,\n]\n# End\n";
  const entries = ["# Title\n#\n# More", "[\n  1]", "# End"];
  assert.deepEqual(language.readTranscript("a", text), entries);
  assert.deepEqual(language.readTranscript("a", `\ufeff${text.replaceAll("\n", "\r\n")}`), entries);
  assert.throws(
    () => language.readTranscript("a", "hello"),
    (error) => error instanceof Refusal && /line 1/.test(error.message),
  );
});

test("every function's example runs", () => {
  const setup = language.sampleSetup(false);
  const fails = (text: string) => library.call("apart", { setup, text }).errors.length > 0;
  assert.ok(language.catalogue.functions.length > 100);
  assert.deepEqual(language.catalogue.functions.map(({ example }) => example).filter(fails), []);
});

test("each example has the answers in its transcript, and no problems", () => {
  const top = new URL("../examples/", import.meta.url);
  for (const name of readdirSync(top)) {
    const inside = (path: string) => new URL(`${name}/${path}`, top);
    const paths = readdirSync(inside("."), { recursive: true, encoding: "utf8" }).filter((path) =>
      statSync(inside(path)).isFile(),
    );
    const files = paths.map((path) => ({ path, text: readFileSync(inside(path), "utf8") }));
    const flags = paths.filter((path) => path.endsWith(".tfmock.hcl")).map((path): [string, string] => ["mock", path]);
    library.call("open", { setup: { files, root: "", flags }, entries: [] });
    const text = readFileSync(inside("console.txt"), "utf8");
    assert.equal(library.call("transcribe", { text }), text);
    assert.deepEqual(library.call("problems", {}), [], name);
  }
});
