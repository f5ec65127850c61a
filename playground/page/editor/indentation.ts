// The indentation of a new line, and of the rest of a line that wraps.

import { indentOnInput, indentService } from "@codemirror/language";
import { EditorState, type Extension, type Range } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";

const CLOSES = /^\s*[\])}]/;
const DEEPEST_HANG = 24;

/** One level further than the line above if that opens a bracket, and one less if this line closes one. */
const byBrackets = indentService.of((context, position) => {
  const { doc } = context.state;
  const end = context.simulatedBreak === position ? position : Math.max(doc.lineAt(position).from - 1, 0);
  const above = doc.sliceString(doc.lineAt(end).from, end);
  const levels = Number(/[[({]\s*$/.test(above)) - Number(CLOSES.test(context.textAfterPos(position)));
  return Math.max(above.length - above.trimStart().length + levels * context.unit, 0);
});

const hanging = EditorView.decorations.of(({ state, viewport }) => {
  const lines: Range<Decoration>[] = [];
  for (let at = viewport.from; at <= viewport.to; at = state.doc.lineAt(at).to + 1) {
    const { from, text } = state.doc.lineAt(at);
    const indent = Math.min(text.search(/[^ ]|$/), DEEPEST_HANG);
    if (indent > 0) lines.push(Decoration.line({ attributes: { style: `--indent: ${indent}ch` } }).range(from));
  }
  return Decoration.set(lines);
});

export const indentation: Extension = [
  byBrackets,
  hanging,
  EditorView.lineWrapping,
  EditorState.languageData.of(() => [{ indentOnInput: /^\s*[\])}]$/ }]),
  indentOnInput(),
];
