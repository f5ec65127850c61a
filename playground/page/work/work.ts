// All that a link or the browser's storage holds. docs/playground.md promises that later pages read version 1.

import type { Use } from "../engine/protocol.ts";
import { pathFault } from "./paths.ts";

export const VERSION = 1;
export const MOST_FILES = 2000;
export const MOST_ENTRIES = 5000;
export const MOST_BYTES = 64 << 20;
const USES: unknown[] = ["var-file", "mock", "state", "plan-file", "schema"] satisfies Use[];

export interface WorkFile {
  path: string;
  text: string;
  /** The flag that the file is given to. */
  use?: Use | undefined;
}

export interface Work {
  title: string;
  files: WorkFile[];
  /** The path of the file in the editor. */
  open: string;
  /** The folder of the root module, or "" for the top. */
  root: string;
  plan: boolean;
  tofu: boolean;
  entries: string[];
  /** The entries of a lesson that are still to be played. */
  upcoming: string[];
}

export function newWork(parts: Partial<Work>): Work {
  const open = (parts.files?.find(({ path }) => path === "main.tf") ?? parts.files?.[0])?.path ?? "";
  return {
    title: "Untitled",
    files: [],
    open,
    root: "",
    plan: false,
    tofu: false,
    entries: [],
    upcoming: [],
    ...parts,
  };
}

/** An entry that is only comments is shown as prose. */
export function isNarration(entry: string): boolean {
  return entry.split("\n").every((line) => line.startsWith("#"));
}

export function writeWork(work: Work, more: object = {}): string {
  return JSON.stringify({ version: VERSION, ...more, ...work });
}

/** Throws an error whose message says what is wrong. Fields may be missing, and those of later pages are ignored. */
export function readWork(parsed: unknown): Work {
  const fields = record(parsed, "it");
  if (typeof fields.version !== "number") throw new Error("it has no version");
  if (fields.version !== VERSION) throw new Error(`it has version ${fields.version}, which needs a newer playground`);
  const files = list(fields.files, "files", MOST_FILES).map(readFile);
  const paths: string[] = [];
  for (const { path } of files) {
    const fault = pathFault(path, paths);
    if (fault) throw new Error(`it has a file named "${path}". ${fault}`);
    paths.push(path);
  }
  const entries = (name: string): string[] => list(fields[name], name, MOST_ENTRIES).map((entry) => text(entry, name));
  const work = newWork({ files, entries: entries("entries"), upcoming: entries("upcoming") });
  const [open, root] = [text(fields.open ?? "", "open"), text(fields.root ?? "", "root")];
  return {
    ...work,
    title: text(fields.title ?? work.title, "title"),
    open: paths.includes(open) ? open : work.open,
    root: paths.some((path) => path.startsWith(`${root}/`)) ? root : "",
    plan: fields.plan === true,
    tofu: fields.tofu === true,
  };
}

function readFile(parsed: unknown): WorkFile {
  const fields = record(parsed, "a file");
  const file = { path: text(fields.path, "path"), text: text(fields.text, "text") };
  if (fields.use === undefined) return file;
  if (!USES.includes(fields.use)) throw new Error(`${file.path} has a use that this playground does not know`);
  return { ...file, use: fields.use as Use };
}

function record(value: unknown, name: string): Record<string, unknown> {
  if (typeof value !== "object" || value === null) throw new Error(`${name} is not an object`);
  return value as Record<string, unknown>;
}

function list(value: unknown, name: string, most: number): unknown[] {
  if (value === undefined) return [];
  if (!Array.isArray(value)) throw new Error(`its "${name}" is not a list`);
  if (value.length > most) throw new Error(`it passes the playground's limit of ${most} ${name}`);
  return value;
}

function text(value: unknown, name: string): string {
  if (typeof value !== "string") throw new Error(`its "${name}" is not text`);
  return value;
}
