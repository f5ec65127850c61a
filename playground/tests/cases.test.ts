// The answers recorded from Terraform, in ../tests/cases, through the module that the page holds.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import type { Problem, Setup } from "../page/engine/protocol.ts";
import { startLibrary } from "./built.ts";

interface Case {
  id: string;
  input?: string;
  files?: Record<string, string | { base64: string }>;
  links?: Record<string, string>;
  args?: string[];
  env?: Record<string, string>;
  output?: string;
  error?: boolean;
  code?: string;
  mentions?: string[];
  hides?: string[];
}

const FOLDER = new URL("../../tests/cases/", import.meta.url);
const SWITCHES = ["plan", "tofu"];
/** The program's parser takes or refuses these, and no session sees them. */
const PARSER_ONLY = ["input", "lock-timeout"];
const library = await startLibrary();

/** What a case needs that only an operating system has. */
function needsSystem(recorded: Case): string | undefined {
  if (recorded.links) return "symbolic links";
  const hasDefaults = Object.keys(recorded.env ?? {}).some((name) => name.startsWith("TF_CLI_ARGS"));
  const isForParser = ([name, value]: [string, string]) =>
    PARSER_ONLY.includes(name) || (name === "var" && !/^[^=\s]+=/.test(value));
  return hasDefaults || flagsOf(recorded).some(isForParser) ? "the parser of command lines" : undefined;
}

function flagsOf({ args = [] }: Case): [string, string][] {
  const flags: [string, string][] = [];
  for (const waiting = [...args]; waiting.length > 0; ) {
    const [, name = "", value] = /^--?([^=]+)(?:=(.*))?$/s.exec(waiting.shift() ?? "") ?? [];
    flags.push([name, value ?? (SWITCHES.includes(name) ? "true" : (waiting.shift() ?? ""))]);
  }
  return flags;
}

function setupOf(recorded: Case): Setup {
  const { files = {}, env = {} } = recorded;
  const contents = Object.entries(files).map(([path, text]) =>
    typeof text === "string" ? { path, text } : { path, ...text },
  );
  const home = env.HOME ?? "/home/nobody";
  return { files: contents, root: "", flags: flagsOf(recorded), environment: Object.entries(env), home };
}

/** As `tfsh console` does with piped input: only the last answer is printed, and nothing after an error or `exit`. */
function run(recorded: Case): { output?: string; problems: Problem[] } {
  const { faults, unclaimed } = library.call("open", { setup: setupOf(recorded), entries: [] });
  const problems = [...faults];
  if (problems.length > 0) return { problems };
  let output = "\n";
  for (const entry of library.call("split", { text: `${recorded.input ?? ""}\n` }).entries) {
    const { answers, warnings, errors, quits } = library.call("run", { text: entry.slice(0, -1) });
    problems.push(...warnings, ...errors);
    if (errors.length > 0) return { problems };
    if (quits) {
      output = "";
      break;
    }
    if (answers.length > 0 || entry.trim() === "") output = `${answers.map(({ text }) => text).join("\n")}\n`;
  }
  // A `-var` that nothing has declared fails at the end.
  return unclaimed.length > 0 ? { problems: [...problems, ...unclaimed] } : { output, problems };
}

function faultOf(recorded: Case): string | undefined {
  const { output, problems } = run(recorded);
  const said = problems
    .map(({ report }) => report)
    .join(" ")
    .replace(/\s+/g, " ");
  const passes =
    (recorded.error ? output === undefined : output !== undefined && output === recorded.output) &&
    (!recorded.code || recorded.code === problems.find(({ severity }) => severity === "error")?.code) &&
    (recorded.mentions ?? []).every((text) => said.includes(text)) &&
    !recorded.hides?.some((text) => `${output}${said}`.includes(text));
  return passes
    ? undefined
    : `${recorded.id}: wanted ${JSON.stringify(recorded.output)}, got ${JSON.stringify(output)} ${said}`;
}

test("the recorded cases", (context) => {
  const lines = readdirSync(FOLDER)
    .filter((name) => name.endsWith(".jsonl"))
    .flatMap((name) => readFileSync(new URL(name, FOLDER), "utf8").trim().split("\n"));
  const cases: Case[] = lines.map((line) => JSON.parse(line));
  const runnable = cases.filter((recorded) => !needsSystem(recorded));
  const needs = [...new Set(cases.flatMap((recorded) => needsSystem(recorded) ?? []))];
  context.diagnostic(`${runnable.length} of ${cases.length}; the rest need ${needs.join(", or ")}`);
  assert.ok(runnable.length > 0.99 * cases.length);
  assert.deepEqual(
    runnable.flatMap((recorded) => faultOf(recorded) ?? []),
    [],
  );
});
