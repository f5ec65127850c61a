// The library's completions: a list that opens as one types, and Tab as at the terminal's prompt.

import {
  acceptCompletion,
  autocompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
  currentCompletions,
  selectedCompletionIndex,
  setSelectedCompletion,
  startCompletion,
} from "@codemirror/autocomplete";
import type { EditorState, Extension } from "@codemirror/state";
import { type EditorView, keymap } from "@codemirror/view";
import type { Engine } from "../engine/engine.ts";
import type { Language } from "../engine/language.ts";

/** What comes before the cursor when the list opens by itself. */
const INVITING = /[A-Za-z_]\w|[\w\])]\.\w?|^:\w?|\["/;
/** Elsewhere, Tab is left to indent or to move the focus. */
const UNDER_WAY = /[\w.:]$|\["$|^:\w+ $/;

export function completion(language: Language, engine: Engine, inFile: boolean): Extension {
  const functions = new Map(language.catalogue.functions.map((entry) => [`${entry.name}(`, entry]));
  const option = ({ label, text }: { label: string; text: string }): Completion => {
    const called = functions.get(text);
    if (!called) return { label: text, displayLabel: label, boost: 1 };
    const detail = called.signature.slice(called.name.length);
    return { label: text, displayLabel: called.name, detail, info: called.summary };
  };
  const candidates = async (state: EditorState, at: number): Promise<CompletionResult | null> => {
    const [before, after] = [state.sliceDoc(0, at), state.sliceDoc(at)];
    const found = await engine.ask("complete", { before, after, inFile }).catch(() => null);
    const typed = before.slice(before.length - (found?.typed ?? 0));
    const options = found?.candidates.filter(({ text }) => text.trimEnd() !== typed).map(option);
    return options ? { from: at - typed.length, options } : null;
  };
  const source = (context: CompletionContext): Promise<CompletionResult | null> | null =>
    context.explicit || context.matchBefore(INVITING) ? candidates(context.state, context.pos) : null;

  /** For fingers that are quicker than the list: the only candidate, or else the list. */
  const completeWord = async (view: EditorView): Promise<void> => {
    const { doc, selection } = view.state;
    const { from = 0, options = [] } = (await candidates(view.state, selection.main.head)) ?? {};
    if (view.state.doc !== doc || !view.state.selection.eq(selection)) return;
    const insert = options.length === 1 ? options[0]?.label : undefined;
    if (insert === undefined) startCompletion(view);
    else
      view.dispatch({
        changes: { from, to: selection.main.head, insert },
        selection: { anchor: from + insert.length },
      });
  };
  const tab = (view: EditorView): boolean => {
    if (currentCompletions(view.state).length > 0) {
      if (selectedCompletionIndex(view.state) === null) view.dispatch({ effects: setSelectedCompletion(0) });
      return acceptCompletion(view);
    }
    const { head, empty } = view.state.selection.main;
    const isUnderWay = empty && UNDER_WAY.test(view.state.sliceDoc(view.state.doc.lineAt(head).from, head));
    if (isUnderWay) void completeWord(view);
    return isUnderWay;
  };
  // With nothing selected at first, Enter keeps its meaning while the list is open.
  const list = { override: [source], icons: false, selectOnOpen: false, interactionDelay: 0, aboveCursor: !inFile };
  return [autocompletion(list), keymap.of([{ key: "Tab", run: tab }])];
}
