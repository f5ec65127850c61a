// The work in hand: its files, its console and its switches, over one engine.

import { Engine, type Situation } from "../engine/engine.ts";
import type { Thread } from "../engine/thread.ts";
import { Signal } from "../signal.ts";
import { relativeTo } from "../work/paths.ts";
import type { Work } from "../work/work.ts";
import { Folder } from "./folder.ts";
import { isRepeatable, Log } from "./log.ts";

export class Desk {
  /** Other work has been opened. */
  readonly opened = new Signal();
  /** The user has changed something that is worth keeping. */
  readonly edited = new Signal();
  /** Only the place in a lesson, or the open file, has changed. */
  readonly moved = new Signal();
  readonly switched = new Signal();
  readonly folder = new Folder();
  readonly engine: Engine;
  readonly log: Log;
  #settings = { title: "", plan: false, tofu: false };

  constructor(newThread: () => Thread) {
    this.engine = new Engine(newThread, () => this.#situation());
    this.log = new Log(this.engine);
    this.folder.changed.listen(() => {
      this.log.markStale();
      this.edited.send();
    });
    this.folder.selected.listen(() => this.moved.send());
    for (const signal of [this.log.entered, this.log.replaced]) signal.listen(() => this.edited.send());
    this.log.stepped.listen(() => this.moved.send());
    this.log.answered.listen(({ outcome }) => {
      if (outcome?.created.length) this.folder.add(outcome.created.map((file) => ({ ...file, use: undefined })));
    });
  }

  get title(): string {
    return this.#settings.title;
  }

  get isTofu(): boolean {
    return this.#settings.tofu;
  }

  get isPlanning(): boolean {
    return this.log.lastOutcome()?.isPlanning ?? this.#settings.plan;
  }

  open(work: Work): void {
    this.#settings = { title: work.title, plan: work.plan, tofu: work.tofu };
    this.folder.load(work);
    this.log.load(work.entries, work.upcoming);
    this.opened.send();
  }

  work(): Work {
    const { files, open, root } = this.folder;
    const entries = this.log.lines.filter(isRepeatable).map(({ text }) => text);
    return { ...this.#settings, files, open, root, entries, upcoming: [...this.log.upcoming] };
  }

  rename(title: string): void {
    this.#settings.title = title;
    this.edited.send();
  }

  setPlanning(plan: boolean): void {
    // An entry that sets the mode would undo the flag, so then the switch is one more entry.
    if (this.log.lines.some(({ text }) => /^\s*:plan\s+o/.test(text))) this.log.enter([`:plan ${plan ? "on" : "off"}`]);
    else this.#switch({ plan });
  }

  setTofu(tofu: boolean): void {
    this.#switch({ tofu });
  }

  #switch(change: { plan: boolean } | { tofu: boolean }): void {
    Object.assign(this.#settings, change);
    this.log.runAgain();
    this.switched.send();
    this.edited.send();
  }

  #situation(): Situation {
    const { files, root } = this.folder;
    const flags = files.flatMap(({ path, use }): [string, string][] => (use ? [[use, relativeTo(root, path)]] : []));
    for (const name of ["plan", "tofu"] as const) flags.push([name, String(this.#settings[name])]);
    return { setup: { files, root, flags }, entries: this.log.settled() };
  }
}
