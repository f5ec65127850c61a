// The left half of the page: the list of files, the editor, and the problems under it.

import type { Desk } from "../desk/desk.ts";
import type { Folder } from "../desk/folder.ts";
import { Inspector } from "../desk/inspector.ts";
import { askForPath } from "../dialogs/ask.ts";
import { button, byId, type Child, download, element, fill, icon, plural, prose } from "../dom.ts";
import { Editor } from "../editor/editor.ts";
import type { Language } from "../engine/language.ts";
import type { DeclaredValue, Place, Problem } from "../engine/protocol.ts";
import { showPane } from "../layout.ts";
import { announce, dismiss, notify } from "../notices.ts";
import {
  folderOf,
  isConfiguration,
  isReadUnasked,
  isTranscript,
  nameOf,
  pathFault,
  possibleUse,
} from "../work/paths.ts";
import { renderFileList } from "./list.ts";

const MOST_LISTED = 50;
const MOST_TABS = 3;

export class FilesPane {
  readonly #folder: Folder;
  readonly #editor: Editor;
  readonly #play: (transcript: File) => void;
  #problems: Problem[] = [];

  constructor(desk: Desk, language: Language, play: (transcript: File) => void) {
    const inspector = new Inspector(desk);
    const choose = ({ name, text, question }: DeclaredValue): void => {
      if (question) {
        desk.log.enter([question]);
        showPane("console");
      } else announce(`${name} is ${text}`);
    };
    this.#folder = desk.folder;
    this.#play = play;
    this.#editor = new Editor(byId("editor"), desk, language, choose);
    desk.opened.listen(() => this.#showProblems([]));
    desk.folder.selected.listen(() => this.#render());
    desk.folder.changed.listen((isTyping) => isTyping || this.#render());
    inspector.valuesFound.listen((found) => {
      this.#editor.showValues(found);
      if (found) byId("instance").textContent = found.instance && `Values of ${found.instance}`;
    });
    inspector.problemsFound.listen((problems) => this.#showProblems(problems));
    inspector.halted.listen((reason) => {
      this.#editor.showValues(null);
      fill(
        byId("verdict"),
        `${reason} The values are out of date. `,
        button("Try again", () => inspector.refresh(), "link"),
      );
    });
    byId("new-file").onclick = (): Promise<void> => this.#create();
    byId("first-file").onclick = (): Promise<void> => this.#create();
    byId("rename-file").onclick = (): Promise<void> => this.#rename();
    byId("delete-file").onclick = (): void => this.#remove();
    byId("download-file").onclick = (): void => download(nameOf(this.#folder.open), this.#folder.file()?.text ?? "");
  }

  reveal(place: Place): void {
    if (!this.#folder.file(place.path)) return;
    showPane("files");
    this.#editor.reveal(place);
  }

  #render(): void {
    renderFileList(byId("file-list"), this.#folder, this.#problems);
    byId("files").classList.toggle("empty", this.#folder.files.length === 0);
    byId("files").classList.toggle("many", this.#folder.files.length > MOST_TABS);
    byId("path").textContent = this.#folder.open;
    const hadFocus = byId("file-use").contains(document.activeElement);
    fill(byId("file-use"), this.#useControl());
    if (hadFocus) (byId("file-use").querySelector("input") ?? this.#editor).focus();
  }

  /** What the open file can be made to do, beyond being there. */
  #useControl(): Child {
    const [folder, file] = [this.#folder, this.#folder.file()];
    if (!file) return null;
    if (isConfiguration(file.path) && folderOf(file.path) !== folder.root) {
      return button("Use as root module", () => folder.setRoot(folderOf(file.path)), "link");
    }
    if (isTranscript(file.path, file.text)) {
      return button("Play step by step", () => this.#play(new File([folder.file()?.text ?? ""], file.path)), "link");
    }
    const use = file.use ?? possibleUse(file.path, file.text);
    if (!use) return null;
    if (!file.use && isReadUnasked(file.path, folder.root)) return "Always read";
    const onchange = (): void => folder.setUse(file.path, file.use ? undefined : use);
    const input = element("input", { type: "checkbox", role: "switch", checked: !!file.use, onchange });
    return element("label", { className: "switch" }, input, `Use as -${use}`);
  }

  #showProblems(problems: Problem[]): void {
    this.#problems = problems;
    this.#editor.showProblems(problems);
    this.#render();
    const errors = problems.filter(({ severity }) => severity === "error").length;
    const counts = [
      errors && plural(errors, "error"),
      problems.length - errors && plural(problems.length - errors, "warning"),
    ];
    const verdict = counts.filter(Boolean).join(", ") || "No problems";
    if (byId("verdict").textContent !== verdict)
      fill(byId("verdict"), icon(problems.length ? "alert" : "check"), verdict);
    byId("verdict").className = errors ? "error" : problems.length ? "warning" : "fine";
    fill(byId("problems"), ...problems.slice(0, MOST_LISTED).map((problem) => this.#problemItem(problem)));
  }

  #problemItem({ severity, summary, details, place }: Problem): HTMLElement {
    const where = place && button(`${place.path}:${place.from[0]}`, () => this.reveal(place), "link");
    const notes = details.map((text) => element("p", { className: "faint" }, ...prose(text)));
    return element("li", { className: severity }, element("p", {}, where, " ", ...prose(summary)), ...notes);
  }

  async #create(): Promise<void> {
    const paths = this.#folder.paths();
    const path = await askForPath("New file", "Create", paths.length ? "" : "main.tf", (name) =>
      pathFault(name, paths),
    );
    if (path === undefined) return;
    this.#folder.add([{ path, text: "" }]);
    this.#editor.focus();
  }

  async #rename(): Promise<void> {
    const from = this.#folder.open;
    const others = this.#folder.paths().filter((path) => path !== from);
    const path = await askForPath("Rename or move", "Rename", from, (name) => pathFault(name, others));
    if (path !== undefined) this.#folder.rename(from, path);
  }

  #remove(): void {
    const file = this.#folder.file();
    if (!file) return;
    this.#folder.remove(file.path);
    const undo = (): void => {
      const fault = pathFault(file.path, this.#folder.paths());
      dismiss("files");
      if (fault) notify("files", "error", `${file.path} cannot come back yet. ${fault}`, button("Try again", undo));
      else this.#folder.add([{ ...file, use: file.use }]);
    };
    notify("files", "note", `Deleted ${file.path}.`, button("Undo", undo));
  }
}
