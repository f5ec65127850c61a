// The files, under their folders.

import type { Folder } from "../desk/folder.ts";
import { element, fill, icon, plural } from "../dom.ts";
import type { Problem } from "../engine/protocol.ts";
import { folderOf, nameOf } from "../work/paths.ts";
import type { WorkFile } from "../work/work.ts";

/** With more files than this, folders start closed. */
const MOST_UNFOLDED = 24;

export function renderFileList(parent: HTMLElement, folder: Folder, problems: Problem[]): void {
  const shown = [...parent.querySelectorAll("details")];
  const wasOpen = new Map(shown.map((details) => [details.title, details.open]));
  const focused = parent.contains(document.activeElement) && (document.activeElement as HTMLElement).title;

  const item = ({ path, use }: WorkFile): HTMLElement => {
    const errors = problems.filter(({ place, severity }) => place?.path === path && severity === "error").length;
    const onclick = (): void => folder.select(path);
    return element(
      "button",
      { type: "button", className: "file", title: path, ariaCurrent: String(path === folder.open), onclick },
      element("span", { className: "name" }, nameOf(path)),
      use && element("span", { className: "in-use", role: "img", ariaLabel: `in use as -${use}` }),
      errors > 0 &&
        element("span", { className: "count", role: "img", ariaLabel: plural(errors, "error") }, `${errors}`),
    );
  };
  const group = (name: string): HTMLElement[] => {
    const items = folder.files.filter(({ path }) => folderOf(path) === name).map(item);
    if (name === "") return items;
    const open = name === folderOf(folder.open) || (wasOpen.get(name) ?? folder.files.length <= MOST_UNFOLDED);
    const label = element("span", { className: "name" }, name === folder.root ? `${name} (root)` : name);
    return [element("details", { open, title: name }, element("summary", {}, icon("chevron"), label), ...items)];
  };
  fill(parent, ...[...new Set(folder.paths().map(folderOf))].flatMap(group));
  if (focused) [...parent.querySelectorAll("button")].find(({ title }) => title === focused)?.focus();
}
