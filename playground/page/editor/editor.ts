// The editor of the open file.

import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { indentWithTab } from "@codemirror/commands";
import { type Diagnostic, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, highlightActiveLineGutter, keymap, lineNumbers } from "@codemirror/view";
import type { Desk } from "../desk/desk.ts";
import { element, prose } from "../dom.ts";
import type { Language } from "../engine/language.ts";
import type { DeclaredValue, Place, Problem, Values } from "../engine/protocol.ts";
import { isCode } from "../work/paths.ts";
import type { WorkFile } from "../work/work.ts";
import { basics } from "./basics.ts";
import { colouring } from "./colour.ts";
import { completion } from "./completion.ts";
import { showValues, values } from "./values.ts";

const SYNTAX = EditorState.languageData.of(() => [{ commentTokens: { line: "#" } }]);

export class Editor {
  readonly #view: EditorView;
  readonly #desk: Desk;
  readonly #forCode: Extension;
  /** Each file keeps its cursor and its undo history while another is open. */
  readonly #states = new Map<string, EditorState>();
  #path = "";

  constructor(parent: HTMLElement, desk: Desk, language: Language, choose: (value: DeclaredValue) => void) {
    this.#desk = desk;
    this.#view = new EditorView({ parent });
    this.#forCode = [
      values(choose),
      colouring(language),
      completion(language, desk.engine, true),
      [SYNTAX, closeBrackets()],
      keymap.of(closeBracketsKeymap),
    ];
    desk.opened.listen(() => {
      this.#states.clear();
      this.#path = "";
      this.#follow();
    });
    desk.folder.selected.listen(() => this.#follow());
    desk.folder.changed.listen((isTyping) => isTyping || this.#follow());
  }

  /** With null, the last values stay, faded. */
  showValues(found: Values | null): void {
    this.#view.dom.parentElement?.classList.toggle("outdated", !found);
    if (found) this.#view.dispatch({ effects: showValues.of(found.values) });
  }

  showProblems(problems: Problem[]): void {
    const diagnostics = problems.flatMap(({ place, severity, summary, details }): Diagnostic[] => {
      if (place?.path !== this.#path) return [];
      const renderMessage = (): Node =>
        element("div", {}, ...[summary, ...details].map((text) => element("p", {}, ...prose(text))));
      return [
        { from: this.#offset(place.from), to: this.#offset(place.to), severity, message: summary, renderMessage },
      ];
    });
    this.#view.dispatch(setDiagnostics(this.#view.state, diagnostics));
  }

  reveal(place: Place): void {
    this.#desk.folder.select(place.path);
    const anchor = this.#offset(place.from);
    this.#view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    this.focus();
  }

  focus(): void {
    this.#view.focus();
  }

  #offset([number, column]: [number, number]): number {
    const { doc } = this.#view.state;
    const line = doc.line(Math.min(number, doc.lines));
    return Math.min(line.from + column, line.to);
  }

  #follow(): void {
    const file = this.#desk.folder.file() ?? { path: "", text: "" };
    if (this.#path) this.#states.set(this.#path, this.#view.state);
    const kept = this.#states.get(file.path);
    const state = kept?.sliceDoc() === file.text ? kept : this.#newState(file);
    this.#path = file.path;
    if (state !== this.#view.state) this.#view.setState(state);
  }

  #newState({ path, text }: WorkFile): EditorState {
    const hasOnlyCrlf = text.includes("\r\n") && !/(?<!\r)\n/.test(text);
    const extensions = [
      hasOnlyCrlf ? EditorState.lineSeparator.of("\r\n") : [],
      isCode(path) ? this.#forCode : [],
      basics(`${path}. Escape and then Tab leaves the editor.`),
      [lineNumbers(), highlightActiveLineGutter()],
      keymap.of([indentWithTab, ...searchKeymap, ...lintKeymap]),
      // A dropped file joins the folder, and not the text.
      EditorView.domEventHandlers({ drop: (event) => event.dataTransfer?.types.includes("Files") }),
      EditorView.updateListener.of(({ docChanged, state }) => docChanged && this.#desk.folder.type(state.sliceDoc())),
    ];
    return EditorState.create({ doc: text, extensions });
  }
}
