// Colours from the library's own scanner, in an editor and in plain elements.

import { type Extension, RangeSetBuilder, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import { type Child, element } from "../dom.ts";
import type { Language } from "../engine/language.ts";
import type { Stretch } from "../engine/protocol.ts";

/** Above this length, a key moves the colours along, and they are found again in a pause. */
const LONGEST_AT_ONCE = 8000;
const PAUSE = 150;

export function colouring(language: Language): Extension {
  const paint = (doc: Text): DecorationSet => {
    const marks = new RangeSetBuilder<Decoration>();
    for (const [role, from, to] of language.colour(doc.toString()))
      marks.add(from, to, Decoration.mark({ class: role }));
    return marks.finish();
  };
  const repaint = StateEffect.define();
  const colours = StateField.define<DecorationSet>({
    create: (state) => paint(state.doc),
    update: (marks, { docChanged, newDoc, changes, effects }) => {
      const isDue = (docChanged && newDoc.length <= LONGEST_AT_ONCE) || effects.some((effect) => effect.is(repaint));
      return isDue ? paint(newDoc) : marks.map(changes);
    },
    provide: (field) => EditorView.decorations.from(field),
  });
  const inPauses = ViewPlugin.define((view) => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const schedule = (): void => {
      clearTimeout(timer);
      if (view.state.doc.length <= LONGEST_AT_ONCE) return;
      timer = setTimeout(() => view.dispatch({ effects: repaint.of(null) }), PAUSE);
    };
    schedule();
    return { update: ({ docChanged }: ViewUpdate) => docChanged && schedule(), destroy: () => clearTimeout(timer) };
  });
  return [colours, inPauses];
}

/** `text` starts at `offset` in the text that the stretches are of. */
export function painted(text: string, stretches: Stretch[], offset = 0): Child[] {
  const children: Child[] = [];
  let done = 0;
  for (const [role, start, end] of stretches) {
    const from = Math.max(start - offset, 0);
    children.push(text.slice(done, from), element("span", { className: role }, text.slice(from, end - offset)));
    done = end - offset;
  }
  return [...children, text.slice(done)];
}

export function code(language: Language, text: string): HTMLElement {
  const stretches = text.length > LONGEST_AT_ONCE ? [] : language.colour(text);
  return element("code", {}, ...painted(text, stretches));
}
