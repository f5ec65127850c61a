// What the file editor and the prompt have in common.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentService } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap } from "@codemirror/view";

export function basics(label: string): Extension {
  return [
    history(),
    highlightSpecialChars(),
    bracketMatching(),
    indentation,
    EditorView.lineWrapping,
    EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
    keymap.of([...defaultKeymap, ...historyKeymap]),
  ];
}

/** One level further than the line above if that opens a bracket, and one less if this line closes one. */
const indentation = indentService.of((context, position) => {
  const line = context.lineAt(position, 1);
  const above =
    line.from > 0 ? context.lineAt(line.from - (context.simulatedBreak === line.from ? 0 : 1), -1).text : "";
  const levels = Number(/[[({]\s*$/.test(above)) - Number(/^\s*[\])}]/.test(context.textAfterPos(position)));
  return Math.max(above.length - above.trimStart().length + levels * context.unit, 0);
});
