// The right half of the page: the entries so far, a lesson's next step, and the prompt.

import { EditorView, keymap, placeholder } from "@codemirror/view";
import type { Desk } from "../desk/desk.ts";
import { isWaiting, type Line } from "../desk/log.ts";
import { button, byId, fill } from "../dom.ts";
import { code } from "../editor/colour.ts";
import type { Language } from "../engine/language.ts";
import type { Place } from "../engine/protocol.ts";
import { announce, dismiss, notify } from "../notices.ts";
import { paragraphs } from "../work/shipped.ts";
import { isNarration, MOST_ENTRIES } from "../work/work.ts";
import { EntryView, type Surroundings } from "./entry.ts";
import { History } from "./history.ts";
import { spoken } from "./outcome.ts";
import { newPrompt, setText } from "./prompt.ts";

export interface Neighbours {
  reveal(place: Place): void;
  /** Tells whether there is such a lesson. */
  openLesson(number: number): boolean;
}

export class ConsolePane {
  readonly #desk: Desk;
  readonly #neighbours: Neighbours;
  readonly #around: Surroundings;
  readonly #prompt: EditorView;
  readonly #history = new History();
  #views = new Map<Line, EntryView>();
  /** Whether answers come from something that the user has just done at the foot of the console. */
  #follows = false;

  constructor(desk: Desk, language: Language, neighbours: Neighbours) {
    this.#desk = desk;
    this.#neighbours = neighbours;
    this.#around = { desk, language, reveal: neighbours.reveal, focusPrompt: () => this.focus() };
    const extensions = [
      placeholder("Type an expression, or :help"),
      keymap.of([...this.#history.keys(), { key: "Ctrl-c", run: (view) => this.#interrupt(view) }]),
      EditorView.updateListener.of(({ state }) => {
        byId("signature").textContent = language.signature(state.sliceDoc(0, state.selection.main.head));
      }),
    ];
    const submit = (text: string): void => this.#submit(text);
    this.#prompt = newPrompt(language, desk.engine, { label: "Console entry", submit, extensions });
    fill(byId("prompt"), this.#prompt.dom);
    byId("submit").onclick = (): void => submit(this.#prompt.state.doc.toString());
    byId("run-again").onclick = (): void => desk.log.runAgain();
    byId("clear").onclick = (): void => this.#clear();
    desk.opened.listen(() => {
      // A lesson opens at its next step, and all else at its start.
      this.#follows = desk.log.upcoming.length > 0;
      this.#history.add(desk.work().entries.filter((text) => !isNarration(text)));
      byId("scroller").scrollTop = 0;
    });
    desk.log.changed.listen(() => this.#render());
    desk.log.answered.listen((line) => this.#announce(line));
    desk.log.stepped.listen(() => this.#follow());
    desk.log.entered.listen(() => this.#follow());
    desk.log.replaced.listen(() => {
      this.#follows = false;
    });
  }

  focus(): void {
    this.#prompt.focus();
  }

  #submit(text: string): void {
    const { log } = this.#desk;
    const entries = this.#around.language.entriesIn(text);
    if (log.lines.length + entries.length > MOST_ENTRIES) {
      notify("console", "error", `The console holds at most ${MOST_ENTRIES} entries. Clear it to go on.`);
      return;
    }
    setText(this.#prompt, "");
    this.#history.add(entries);
    const lesson = /^\s*:lesson\s+(\d+)\s*$/.exec(text)?.[1];
    if (entries.length === 0) log.step();
    else if (!lesson || !this.#neighbours.openLesson(Number(lesson))) log.enter(entries);
  }

  #interrupt(view: EditorView): boolean {
    if (!view.state.selection.main.empty) return false;
    if (byId("stop").hidden) setText(view, "");
    else this.#desk.engine.stop();
    return true;
  }

  #clear(): void {
    const { log } = this.#desk;
    const { entries, upcoming } = this.#desk.work();
    log.restart([], []);
    const undo = (): void => {
      log.restart([...entries, ...this.#desk.work().entries], upcoming);
      dismiss("console");
    };
    notify("console", "note", "Cleared the console, and what it had declared.", button("Undo", undo));
    this.focus();
  }

  #follow(): void {
    this.#follows = true;
    this.#render();
  }

  #render(): void {
    const { log } = this.#desk;
    const views = new Map(log.lines.map((line) => [line, this.#views.get(line) ?? new EntryView(line, this.#around)]));
    for (const [line, view] of this.#views) if (!views.has(line)) view.node.remove();
    // Entries that stay are not moved, and so keep their folds and the focus.
    let next = byId("log").firstChild;
    for (const view of views.values()) {
      view.update();
      if (view.node === next) next = next.nextSibling;
      else byId("log").insertBefore(view.node, next);
    }
    this.#views = views;
    byId("stale").hidden = !log.isStale;
    byId("welcome").hidden = log.lines.length + log.upcoming.length > 0;
    byId("scope").textContent = log.lastOutcome()?.scope ?? "";
    byId("next").hidden = log.upcoming.length === 0;
    fill(byId("next-entry"), code(this.#around.language, log.upcoming[0] ?? ""));
    if (this.#follows) this.#scroll();
  }

  /** To the end, but not past the start of the last entry. */
  #scroll(): void {
    const last = this.#desk.log.lines.findLast(({ text }) => !isNarration(text));
    const top = (last && this.#views.get(last)?.node.offsetTop) ?? 0;
    byId("scroller").scrollTop = top - 8;
    if (!this.#desk.log.lines.some(isWaiting)) this.#follows = false;
  }

  #announce(line: Line): void {
    const { lines, upcoming } = this.#desk.log;
    const later = lines.slice(lines.indexOf(line) + 1).map(({ text }) => text);
    if (!later.every(isNarration)) return;
    announce(line.outcome ? spoken(line.outcome) : (line.failure ?? ""));
    if (upcoming.length > 0) announce([...later.flatMap(paragraphs), `Next: ${upcoming[0]}`].join(" "));
  }
}
