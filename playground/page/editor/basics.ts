// What the file editor and the prompt have in common.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap } from "@codemirror/view";
import { indentation } from "./indentation.ts";

export function basics(label: string): Extension {
  return [
    history(),
    highlightSpecialChars(),
    bracketMatching(),
    indentation,
    EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
    keymap.of([...defaultKeymap, ...historyKeymap]),
  ];
}
