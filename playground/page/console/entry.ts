// One entry of the console, with its answer and the ways to look further into it.

import { keymap } from "@codemirror/view";
import type { Desk } from "../desk/desk.ts";
import type { Line } from "../desk/log.ts";
import { button, type Child, element, fill, iconButton, messageOf, prose } from "../dom.ts";
import { code } from "../editor/colour.ts";
import type { Language } from "../engine/language.ts";
import type { Outcome, Place } from "../engine/protocol.ts";
import { announce } from "../notices.ts";
import { paragraphs } from "../work/shipped.ts";
import { isNarration } from "../work/work.ts";
import { outcomeView, spoken } from "./outcome.ts";
import { newPrompt } from "./prompt.ts";

const INSIGHTS = [
  ["steps", "The value of each part, in the order of evaluation"],
  ["explain", "Each implicit conversion"],
  ["why", "Why it is unknown or sensitive"],
] as const;
const LONGEST_PLAIN_TYPE = 16;

export interface Surroundings {
  desk: Desk;
  language: Language;
  reveal(place: Place): void;
  focusPrompt(): void;
}

export class EntryView {
  readonly node: HTMLElement;
  readonly #line: Line;
  readonly #around: Surroundings;
  readonly #question = element("div", { className: "question" });
  readonly #reply = element("div", { className: "reply" });
  #shown: unknown;

  constructor(line: Line, around: Surroundings) {
    this.#line = line;
    this.#around = around;
    this.node = element(
      "div",
      { className: isNarration(line.text) ? "narration" : "entry" },
      this.#question,
      this.#reply,
    );
    this.#showQuestion();
  }

  update(): void {
    const { outcome, failure, text } = this.#line;
    const shown = outcome ?? failure ?? "waiting";
    if (shown === this.#shown || isNarration(text)) return;
    this.#shown = shown;
    const { language, reveal, desk } = this.#around;
    this.node.ariaBusy = String(shown === "waiting");
    if (outcome) fill(this.#reply, ...outcomeView(language, outcome, reveal), ...this.#insights(outcome));
    else if (failure !== undefined) {
      const again = button("Run again", () => desk.log.replace(this.#line, [text]), "link");
      fill(this.#reply, element("p", { className: "failure" }, `${failure} `, again));
    }
  }

  #showQuestion(): HTMLElement {
    const { text } = this.#line;
    const { desk, language, focusPrompt } = this.#around;
    const remove = (): void => {
      desk.log.replace(this.#line, []);
      focusPrompt();
    };
    const change = iconButton("pencil", "Change this entry", () => this.#edit());
    const tools = element("div", { className: "tools" }, change, iconButton("close", "Remove this entry", remove));
    const content = isNarration(text) ? this.#narration() : code(language, text);
    content.ondblclick = (): void => this.#edit();
    fill(this.#question, content, tools);
    return change;
  }

  #narration(): HTMLElement {
    const { desk } = this.#around;
    const block = (text: string, at: number): HTMLElement =>
      element(at === 0 && text === desk.title ? "h3" : "p", {}, ...prose(text));
    return element("div", { className: "prose" }, ...paragraphs(this.#line.text).map(block));
  }

  #edit(): void {
    const { desk, language, focusPrompt } = this.#around;
    const submit = (text: string): void => {
      prompt.destroy();
      desk.log.replace(this.#line, isNarration(text.trim()) ? [text.trim()] : language.entriesIn(text));
      focusPrompt();
    };
    const cancel = (): boolean => {
      prompt.destroy();
      this.#showQuestion().focus();
      return true;
    };
    const [label, extensions] = [
      "Changed entry. Enter runs it, and Escape cancels.",
      keymap.of([{ key: "Escape", run: cancel }]),
    ];
    const prompt = newPrompt(language, desk.engine, { label, text: this.#line.text, submit, extensions });
    const run = button("Run", () => submit(prompt.state.doc.toString()), "primary");
    fill(this.#question, element("div", { className: "editing" }, prompt.dom, run, button("Cancel", cancel)));
    prompt.focus();
  }

  /** The type, and buttons that run a command on the expression as things stood at this entry. */
  #insights(outcome: Outcome): Child[] {
    if (!outcome.isExpression) return [];
    const { desk, language, reveal } = this.#around;
    const panel = element("div", { className: "insight", hidden: true });
    const toggle = async (pressed: HTMLButtonElement, command: string): Promise<void> => {
      panel.hidden = pressed.ariaExpanded === "true";
      for (const other of buttons) other.ariaExpanded = String(other === pressed && !panel.hidden);
      if (panel.hidden) return;
      fill(panel);
      const earlier = desk.log.settled(this.#line);
      const later = desk.log.settled().slice(earlier.length);
      const found = await desk.engine
        .ask("lookBack", { earlier, later, text: `:${command} ${this.#line.text}` })
        .catch(messageOf);
      if (pressed.ariaExpanded !== "true") return;
      fill(panel, ...(typeof found === "string" ? [found || "Stopped."] : outcomeView(language, found, reveal)));
      panel.scrollIntoView({ block: "nearest" });
      announce(typeof found === "string" ? found : spoken(found));
    };
    const offered = INSIGHTS.filter(([command]) => command === "steps" || outcome.errors.length === 0);
    const buttons: HTMLButtonElement[] = offered.map(([command, title]) => {
      const made: HTMLButtonElement = button(`:${command}`, () => toggle(made, command), "chip");
      return Object.assign(made, { title, ariaExpanded: "false" });
    });
    return [element("div", { className: "about" }, outcome.type && typeView(outcome.type), ...buttons), panel];
  }
}

/** A long type is cut to one line until it is clicked. */
function typeView(type: string): HTMLElement {
  if (type.length <= LONGEST_PLAIN_TYPE) return element("span", { className: "type" }, type);
  const toggle = (): void => {
    made.ariaExpanded = String(made.ariaExpanded !== "true");
  };
  const made: HTMLElement = Object.assign(button(type, toggle, "type"), { title: "The type", ariaExpanded: "false" });
  return made;
}
