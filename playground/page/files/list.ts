// The files, under their folders.

import type { Folder } from "../desk/folder.ts";
import { element, fill, icon, plural } from "../dom.ts";
import type { Problem } from "../engine/protocol.ts";
import { folderOf, nameOf } from "../work/paths.ts";
import type { WorkFile } from "../work/work.ts";

/** With more files than this, folders start closed. */
const MOST_UNFOLDED = 24;

export function renderFileList(parent: HTMLElement, folder: Folder, problems: Problem[]): void {
  const wasOpen = new Map([...parent.querySelectorAll("details")].map((details) => [details.title, details.open]));
  const titleOf = (control: Element | null): string | undefined => control?.closest<HTMLElement>("[title]")?.title;
  const focused = parent.contains(document.activeElement) && titleOf(document.activeElement);
  const wasCurrent = titleOf(parent.querySelector('[aria-current="true"]'));
  const faulty = problems.flatMap(({ place, severity }) => (place && severity === "error" ? [place.path] : []));

  const count = (errors: number): HTMLElement | false =>
    errors > 0 && element("span", { className: "count", role: "img", ariaLabel: plural(errors, "error") }, `${errors}`);
  const item = ({ path, use }: WorkFile): HTMLElement => {
    const onclick = (): void => folder.select(path);
    return element(
      "button",
      { type: "button", className: "file", title: path, ariaCurrent: String(path === folder.open), onclick },
      element("span", { className: "name" }, nameOf(path)),
      use && element("span", { className: "in-use", role: "img", ariaLabel: `in use as -${use}` }),
      count(faulty.filter((other) => other === path).length),
    );
  };
  /** `files` are all those at or below `path`. */
  const content = (path: string, files: WorkFile[]): HTMLElement[] => {
    const below = (file: WorkFile): string => file.path.slice(0, file.path.indexOf("/", path.length + 1));
    const groups = Map.groupBy(files, (file) => (folderOf(file.path) === path ? undefined : below(file)));
    return [...groups].flatMap(([inner, members]) => (inner ? group(inner, members) : members.map(item)));
  };
  const group = (path: string, files: WorkFile[]): HTMLElement => {
    const isInside = (other: string): boolean => other.startsWith(`${path}/`);
    const isRevealed = folder.open !== wasCurrent && isInside(folder.open);
    const open = isRevealed || (wasOpen.get(path) ?? folder.files.length <= MOST_UNFOLDED);
    const name = element("span", { className: "name" }, nameOf(path), path === folder.root && " (root)");
    const summary = element("summary", {}, icon("chevron"), name, count(faulty.filter(isInside).length));
    return element("details", { open, title: path }, summary, element("div", {}, ...content(path, files)));
  };
  fill(parent, ...content("", folder.files));
  [...parent.querySelectorAll<HTMLElement>("button, summary")].find((made) => titleOf(made) === focused)?.focus();
  if (folder.open !== wasCurrent) parent.querySelector('[aria-current="true"]')?.scrollIntoView({ block: "nearest" });
}
