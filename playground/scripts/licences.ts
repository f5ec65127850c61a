// The page is a copy of the packages and crates in it, and their licences ask that each copy carries them.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

interface Part {
  name: string;
  folder: string;
}

const TARGET = "wasm32-unknown-unknown";

function cargo(words: string): string {
  return execFileSync("cargo", [...words.split(" "), "--locked"], { encoding: "utf8", maxBuffer: 1 << 26 });
}

function crates(): Part[] {
  const linked = cargo(`tree --target ${TARGET} --edges normal,no-proc-macro --prefix none`);
  const known: { name: string; version: string; manifest_path: string }[] = JSON.parse(
    cargo(`metadata --format-version 1 --filter-platform ${TARGET}`),
  ).packages;
  return known
    .filter(({ name, version }) => linked.includes(`\n${name} v${version}`))
    .map(({ name, manifest_path }) => ({ name, folder: dirname(manifest_path) }));
}

function packages(): Part[] {
  const locked: Record<string, { dev?: boolean }> = JSON.parse(readFileSync("package-lock.json", "utf8")).packages;
  const folders = Object.keys(locked).filter((folder) => folder && !locked[folder]?.dev);
  return folders.map((folder) => ({ name: folder.replace("node_modules/", ""), folder }));
}

/** Apache's text is left out where MIT's is the alternative. */
function textsOf({ folder }: Part): string[] {
  const names = readdirSync(folder).filter((name) => /^(licen[cs]e|copying)/i.test(name));
  const needed = names.some((name) => /mit/i.test(name)) ? names.filter((name) => !/apache/i.test(name)) : names;
  return needed.map((name) => readFileSync(join(folder, name), "utf8").trim());
}

/** Each text once, under the names of those that have it. */
export function licences(): string {
  const owners = new Map<string, string[]>();
  for (const part of [...crates(), ...packages()]) {
    for (const text of textsOf(part)) owners.set(text, [...(owners.get(text) ?? []), part.name]);
  }
  return [...owners].map(([text, names]) => `# ${names.join(", ")}\n\n${text}\n`).join("\n");
}
