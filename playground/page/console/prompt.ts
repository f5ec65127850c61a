// Where an entry is typed: at the foot of the console, or in place of an earlier entry.

import { closeCompletion, completionStatus, selectedCompletionIndex } from "@codemirror/autocomplete";
import { insertNewline, insertNewlineAndIndent } from "@codemirror/commands";
import { type Extension, Prec } from "@codemirror/state";
import { EditorView, keymap, tooltips } from "@codemirror/view";
import { basics } from "../editor/basics.ts";
import { colouring } from "../editor/colour.ts";
import { completion } from "../editor/completion.ts";
import type { Engine } from "../engine/engine.ts";
import type { Language } from "../engine/language.ts";

export interface PromptOptions {
  label: string;
  text?: string;
  submit(text: string): void;
  extensions: Extension;
}

export function newPrompt(language: Language, engine: Engine, options: PromptOptions): EditorView {
  const submit = (view: EditorView): boolean => {
    closeCompletion(view);
    options.submit(view.state.doc.toString());
    return true;
  };
  const enter = (view: EditorView): boolean => {
    if (language.isComplete(view.state.doc.toString())) return submit(view);
    // Blank space in a heredoc is part of its text.
    return (view.state.doc.toString().includes("<<") ? insertNewline : insertNewlineAndIndent)(view);
  };
  // A list that opened by itself does not take the Up key from the history.
  const leaveList = (view: EditorView): boolean => {
    if (completionStatus(view.state) && selectedCompletionIndex(view.state) === null) closeCompletion(view);
    return false;
  };
  const extensions = [
    Prec.highest(keymap.of([{ key: "ArrowUp", run: leaveList }])),
    completion(language, engine, false),
    keymap.of([
      { key: "Enter", run: enter, shift: insertNewlineAndIndent },
      { key: "Mod-Enter", run: submit },
    ]),
    options.extensions,
    basics(options.label),
    colouring(language),
    tooltips({ position: "fixed" }),
    EditorView.contentAttributes.of({ enterkeyhint: "go" }),
  ];
  return new EditorView({ doc: options.text ?? "", selection: { anchor: options.text?.length ?? 0 }, extensions });
}

export function setText(view: EditorView, text: string): void {
  const insert = view.state.toText(text);
  view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert }, selection: { anchor: insert.length } });
}
