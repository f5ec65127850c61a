// The names of files, and what a name says about a file.

import type { Use } from "../engine/protocol.ts";

export function folderOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf("/"), 0));
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function relativeTo(folder: string, path: string): string {
  if (folder === "") return path;
  return path.startsWith(`${folder}/`) ? path.slice(folder.length + 1) : `../${relativeTo(folderOf(folder), path)}`;
}

/** Why a file cannot have this path beside the others. */
export function pathFault(path: string, others: string[]): string | undefined {
  const parts = path.split("/");
  if (path === "") return "A file needs a name.";
  if (path.length > 400) return "A path has at most 400 characters.";
  if (parts.some((part) => ["", ".", ".."].includes(part)) || /[\\\p{Cc}]/u.test(path)) {
    return "Write a path such as main.tf or modules/app/main.tf.";
  }
  if (others.includes(path)) return "There is a file of that name already.";
  const isInside = (inner: string, outer: string): boolean => inner[outer.length] === "/" && inner.startsWith(outer);
  const clash = others.find((other) => isInside(path, other) || isInside(other, path));
  return clash && `A file and a folder cannot share a name, as this would with ${clash}.`;
}

export function isConfiguration(path: string): boolean {
  return /\.(tf|tofu)(\.json)?$/.test(path);
}

export function isCode(path: string): boolean {
  return /\.(tf|tofu|tfvars|hcl|json|tfstate|tfsh)$/.test(path);
}

export function isTranscript(path: string, text: string): boolean {
  return path.endsWith(".txt") && /^> /m.test(text);
}

/** Whether Terraform reads the file for its values or its state without being told to. */
export function isReadUnasked(path: string, root: string): boolean {
  const names = /^(terraform\.tfstate|(terraform|.*\.auto)\.tfvars(\.json)?)$/;
  return folderOf(path) === root && names.test(nameOf(path));
}

/** The flag that could take the file. */
export function possibleUse(path: string, text: string): Use | undefined {
  if (/\.tfvars(\.json)?$/.test(path)) return "var-file";
  if (path.endsWith(".tfmock.hcl")) return "mock";
  if (/\.tfstate(\.backup)?$/.test(path)) return "state";
  if (isConfiguration(path) || !/^\s*\{/.test(text)) return undefined;
  if (text.includes('"provider_schemas"')) return "schema";
  if (!text.includes('"terraform_version"')) return undefined;
  if (text.includes('"planned_values"')) return "plan-file";
  return text.includes('"lineage"') || text.includes('"root_module"') ? "state" : undefined;
}

/** Files before folders, at each level. */
export function comparePaths(left: string, right: string): number {
  const key = (path: string): string => `${folderOf(path).replaceAll("/", "\u0001")}\u0000${nameOf(path)}`;
  return key(left) < key(right) ? -1 : 1;
}
