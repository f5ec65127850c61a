// Keeps the values of the open file, and the problems of all files, up to date.

import { messageOf } from "../dom.ts";
import type { Problem, Values } from "../engine/protocol.ts";
import { Halt } from "../engine/thread.ts";
import { Signal } from "../signal.ts";
import type { Desk } from "./desk.ts";
import { isWaiting, type Line } from "./log.ts";

/** Problems wait for a pause in typing, as a half-typed word is no mistake yet, and as finding them would delay values. */
const PAUSE = 250;

export class Inspector {
  /** Null while the files cannot be read. */
  readonly valuesFound = new Signal<[Values | null]>();
  readonly problemsFound = new Signal<[Problem[]]>();
  readonly halted = new Signal<[string]>();
  readonly #desk: Desk;
  #changes = 0;
  #isAsking = false;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(desk: Desk) {
    this.#desk = desk;
    const { opened, switched, folder, log } = desk;
    for (const signal of [opened, switched, folder.changed, folder.selected]) signal.listen(() => this.refresh());
    let declared: Line[] = [];
    log.changed.listen(() => {
      if (log.lines.some(isWaiting)) return;
      const lines = log.lines.filter(({ outcome }) => outcome && !outcome.isExpression);
      if (lines.length !== declared.length || lines.some((line, at) => line !== declared[at])) this.refresh();
      declared = lines;
    });
  }

  refresh(): void {
    this.#changes++;
    clearTimeout(this.#timer);
    if (this.#isAsking) this.#desk.engine.hurry();
    else void this.#askForValues();
  }

  async #askForValues(): Promise<void> {
    const { engine, folder } = this.#desk;
    const changes = this.#changes;
    this.#isAsking = true;
    try {
      const values = await engine.ask("values", { path: folder.open });
      if (changes === this.#changes) {
        this.valuesFound.send(values);
        this.#timer = setTimeout(() => this.#askForProblems(), PAUSE);
      }
    } catch (error) {
      if (changes === this.#changes) this.#giveUp(error);
    }
    this.#isAsking = false;
    if (changes !== this.#changes) void this.#askForValues();
  }

  async #askForProblems(): Promise<void> {
    const changes = this.#changes;
    try {
      const problems = await this.#desk.engine.ask("problems", {});
      if (changes === this.#changes) this.problemsFound.send(problems);
    } catch (error) {
      if (changes === this.#changes) this.#giveUp(error);
    }
  }

  #giveUp(error: unknown): void {
    if (error instanceof Halt && error.isYield) this.#timer = setTimeout(() => this.refresh(), PAUSE);
    else this.halted.send(messageOf(error));
  }
}
