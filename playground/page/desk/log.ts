// The console's entries with their outcomes, and the entries of a lesson that are still to come.

import { messageOf } from "../dom.ts";
import type { Engine } from "../engine/engine.ts";
import type { Outcome } from "../engine/protocol.ts";
import { Signal } from "../signal.ts";
import { isNarration } from "../work/work.ts";

export interface Line {
  readonly text: string;
  outcome?: Outcome;
  /** Why there is no outcome, and none will come. */
  failure?: string;
}

export class Log {
  readonly changed = new Signal();
  readonly answered = new Signal<[Line]>();
  readonly entered = new Signal();
  readonly replaced = new Signal();
  readonly stepped = new Signal();
  readonly #engine: Engine;
  lines: Line[] = [];
  upcoming: string[] = [];
  /** Whether the files have changed since some answer was given. */
  isStale = false;
  #running: Line | undefined;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  load(entries: string[], upcoming: string[]): void {
    [this.lines, this.upcoming] = [entries.map((text) => ({ text })), [...upcoming]];
    this.#takeNarration();
    this.runAgain();
  }

  lastOutcome(): Outcome | undefined {
    return this.lines.findLast(({ outcome }) => outcome)?.outcome;
  }

  /** The entries that have run well, before this line or in all. */
  settled(before?: Line): string[] {
    const lines = before ? this.lines.slice(0, this.lines.indexOf(before)) : this.lines;
    return lines.filter(({ outcome }) => outcome?.errors.length === 0).map(({ text }) => text);
  }

  enter(entries: string[]): void {
    this.lines = [...this.lines, ...entries.map((text) => ({ text }))];
    this.#proceed();
    this.entered.send();
  }

  /** Puts these entries in place of a line, and runs all from there on again. */
  replace(line: Line, entries: string[]): void {
    const at = this.lines.indexOf(line);
    this.lines = this.lines.toSpliced(at, 1, ...entries.map((text) => ({ text })));
    this.runAgain(at);
    this.replaced.send();
  }

  restart(entries: string[], upcoming: string[]): void {
    this.load(entries, upcoming);
    this.replaced.send();
  }

  runAgain(from = 0): void {
    this.lines = this.lines.map((line, at) => (at < from || !isRepeatable(line) ? line : { text: line.text }));
    this.isStale &&= from > 0;
    this.#running = undefined;
    this.#engine.reset();
    this.#proceed();
  }

  markStale(): void {
    if (this.isStale || !this.lines.some(({ outcome }) => outcome?.answers.length || outcome?.errors.length)) return;
    this.isStale = true;
    this.changed.send();
  }

  /** Plays the next entries of a lesson, each with the narration after it. */
  step(count = 1): void {
    for (let played = 0; played < count && this.upcoming.length > 0; played++) {
      this.lines.push({ text: this.upcoming.shift() ?? "" });
      this.#takeNarration();
    }
    this.#proceed();
    this.stepped.send();
  }

  /** Takes entries back, to be played again. */
  stepBack(count = 1): void {
    const starts = this.lines.flatMap(({ text }, at) => (isNarration(text) ? [] : [at]));
    const at = starts[Math.max(starts.length - count, 0)];
    if (at === undefined) return;
    this.upcoming = [...this.lines.splice(at).map(({ text }) => text), ...this.upcoming];
    this.runAgain(at);
    this.stepped.send();
  }

  #takeNarration(): void {
    while (isNarration(this.upcoming[0] ?? "")) this.lines.push({ text: this.upcoming.shift() ?? "" });
  }

  #proceed(): void {
    this.changed.send();
    const next = this.#running ? undefined : this.lines.find(isWaiting);
    if (next) void this.#run(next);
  }

  async #run(line: Line): Promise<void> {
    this.#running = line;
    const result = await this.#engine.ask("run", { text: line.text }).catch(messageOf);
    if (this.#running !== line) return;
    this.#running = undefined;
    if (typeof result === "string") {
      // Later entries may depend on this one, or be as slow.
      for (const later of this.lines.filter(isWaiting)) later.failure = later === line ? result : "Not run.";
    } else line.outcome = result;
    this.answered.send(line);
    this.#proceed();
  }
}

export function isWaiting(line: Line): boolean {
  return !line.outcome && line.failure === undefined && !isNarration(line.text);
}

/** A `:save` that has written its file would only refuse to overwrite it. */
export function isRepeatable(line: Line): boolean {
  return !line.outcome?.created.length;
}
