// The dialogs that offer other work: examples and stored work in one, lessons in the other.

import type { Transcripts } from "../console/transcripts.ts";
import { byId, type Child, element, iconButton, plural, prose } from "../dom.ts";
import type { Keeper } from "../work/keeper.ts";
import type { Opener } from "../work/opener.ts";
import type { Shipped } from "../work/shipped.ts";
import { allStored, discard, type Stored } from "../work/storage.ts";
import { isNarration, newWork } from "../work/work.ts";
import { ask, showDialog } from "./ask.ts";

/** The dialog that holds the button closes before `action` runs. */
function choice(className: string, action: () => void, title: string, detail?: string): HTMLElement {
  const onclick = (): void => {
    made.closest("dialog")?.close();
    action();
  };
  const about = detail && element("span", { className: "faint" }, ...prose(detail));
  const made: HTMLElement = element(
    "button",
    { type: "button", className, onclick },
    element("span", {}, title),
    about,
  );
  return made;
}

export function showExamples(opener: Opener, keeper: Keeper, examples: Shipped[]): void {
  keeper.flush();
  const { readable, unreadable } = allStored();
  const cards = examples.map((example) =>
    choice("card", () => opener.openShipped(example), example.work.title, example.summary),
  );
  const blank = newWork({ files: [{ path: "main.tf", text: "" }] });
  const own: Child[] = [
    element("h3", {}, "Your own"),
    element(
      "div",
      { className: "buttons start" },
      choice("", () => opener.openNew(blank), "Start empty"),
      choice("", () => byId("pick-folder").click(), "Open a folder…"),
      element("span", { className: "faint" }, "or drop one on the page. It stays on this device."),
    ),
    readable.length > 0 &&
      element("ul", { className: "stored" }, ...readable.map((stored) => storedItem(stored, opener, keeper))),
    unreadable > 0 &&
      element("p", { className: "faint" }, `${plural(unreadable, "more piece")}: damaged, or for a newer playground.`),
  ];
  showDialog("Open", "wide", element("h3", {}, "Examples"), element("div", { className: "cards" }, ...cards), ...own);
}

function storedItem(stored: Stored, opener: Opener, keeper: Keeper): HTMLElement {
  const { title, files } = stored.work;
  const when = new Date(stored.saved).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  const detail = `${stored.id === keeper.id ? "open now" : when} · ${plural(files.length, "file")}`;
  const remove = async (): Promise<void> => {
    if (!(await ask("Delete this work?", `“${title}” will be removed from the browser's storage.`, "Delete"))) return;
    discard(stored.id);
    if (stored.id === keeper.id) keeper.detach();
    item.remove();
  };
  const open = choice("line", () => opener.openStored(stored), title, detail);
  const item: HTMLElement = element("li", {}, open, iconButton("trash", `Delete ${title}`, remove));
  return item;
}

export function showLessons(opener: Opener, transcripts: Transcripts, lessons: Shipped[], hasFiles: boolean): void {
  const item = (lesson: Shipped): HTMLElement => {
    const steps = plural(lesson.work.upcoming.filter((text) => !isNarration(text)).length, "step");
    return element(
      "li",
      {},
      choice("line", () => opener.openShipped(lesson), lesson.work.title, steps),
    );
  };
  const advice =
    "A transcript plays step by step too. To write one, type entries in the console, with `# notes` between them, " +
    "and save it or share it as a link.";
  showDialog(
    "Lessons",
    "medium",
    element("ol", { className: "lessons" }, ...lessons.map(item)),
    element("h3", {}, "Your own"),
    element("p", { className: "faint" }, ...prose(advice)),
    element(
      "div",
      { className: "buttons start" },
      choice("", () => transcripts.pick(false), "Open a transcript…"),
      hasFiles && choice("", () => transcripts.pick(true), "Open one over these files…"),
    ),
  );
}
