// Up and Down bring earlier entries back.

import type { EditorView, KeyBinding } from "@codemirror/view";
import { setText } from "./prompt.ts";

export class History {
  #entries: string[] = [];
  #at = 0;
  /** What was being typed before the first Up. */
  #draft = "";

  add(entries: string[]): void {
    this.#entries = [...this.#entries.filter((entry) => !entries.includes(entry)), ...entries];
    this.#at = this.#entries.length;
  }

  keys(): KeyBinding[] {
    return [
      { key: "ArrowUp", run: (view) => this.#move(view, -1) },
      { key: "ArrowDown", run: (view) => this.#move(view, 1) },
    ];
  }

  #move(view: EditorView, by: 1 | -1): boolean {
    const { doc, selection } = view.state;
    const text = doc.toString();
    const isAtEdge = doc.lineAt(selection.main.head).number === (by < 0 ? 1 : doc.lines);
    const at = this.#at + by;
    if (!isAtEdge || at < 0 || at > this.#entries.length) return false;
    if (this.#at === this.#entries.length) this.#draft = text;
    this.#at = at;
    setText(view, this.#entries[at] ?? this.#draft);
    return true;
  }
}
