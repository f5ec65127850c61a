// Each declaration's value, at the end of its first line.

import { type EditorState, type Extension, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, keymap, WidgetType } from "@codemirror/view";
import { element } from "../dom.ts";
import type { DeclaredValue } from "../engine/protocol.ts";

export const showValues = StateEffect.define<DeclaredValue[]>();

class ValueWidget extends WidgetType {
  readonly value: DeclaredValue;
  readonly #choose: (value: DeclaredValue) => void;

  constructor(value: DeclaredValue, choose: (value: DeclaredValue) => void) {
    super();
    this.value = value;
    this.#choose = choose;
  }

  override eq({ value }: ValueWidget): boolean {
    return (["name", "text", "type", "question"] as const).every((field) => value[field] === this.value[field]);
  }

  override toDOM(): HTMLElement {
    const { name, text, type, question } = this.value;
    const title = `${name}: ${type}${question ? "\nClick to see it in the console" : ""}`;
    const className = `value${question ? " askable" : ""}${/^\(.*\)$/.test(text) ? " hidden-value" : ""}`;
    return element("span", { className, title, ariaHidden: "true", onclick: () => this.#choose(this.value) }, text);
  }
}

/** `choose` gets the value that is clicked, or that of the declaration at the cursor on Ctrl-Enter. */
export function values(choose: (value: DeclaredValue) => void): Extension {
  const place = (state: EditorState, found: DeclaredValue[]): DecorationSet => {
    const widgets = found
      .filter(({ line }) => line <= state.doc.lines)
      .map((value) =>
        Decoration.widget({ widget: new ValueWidget(value, choose), side: 1 }).range(state.doc.line(value.line).to),
      );
    return Decoration.set(widgets, true);
  };
  const field = StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update: (widgets, { effects, state, changes }) => {
      const fresh = effects.find((effect) => effect.is(showValues));
      return fresh ? place(state, fresh.value) : widgets.map(changes);
    },
    provide: (provided) => EditorView.decorations.from(provided),
  });
  const chooseAtCursor = ({ state }: EditorView): boolean => {
    let last: ValueWidget | undefined;
    state.field(field).between(0, state.doc.lineAt(state.selection.main.head).to, (_from, _to, { spec }) => {
      last = spec.widget;
    });
    if (last) choose(last.value);
    return true;
  };
  return [field, keymap.of([{ key: "Mod-Enter", run: chooseAtCursor }])];
}
