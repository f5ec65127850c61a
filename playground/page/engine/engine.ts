// Queues calls for the worker, and keeps its files and declarations in step with the page's.

import { Signal } from "../signal.ts";
import type { Arguments, Result, SessionCalls, Setup } from "./protocol.ts";
import { Halt, type Thread } from "./thread.ts";

/** How long work that nobody asked for may keep other work waiting, in milliseconds. */
const PATIENCE = 1000;
const UNASKED: (keyof SessionCalls)[] = ["values", "problems", "complete"];

export interface Situation {
  setup: Omit<Setup, "files"> & { files: { path: string; text: string }[] };
  /** The entries that have run well. */
  entries: string[];
}

interface Job {
  yields: boolean;
  run(thread: Thread): Promise<void>;
  reject(halt: Halt): void;
}

export class Engine {
  readonly busyChanged = new Signal<[boolean]>();
  readonly #newThread: () => Thread;
  readonly #situation: () => Situation;
  readonly #waiting: Job[] = [];
  #thread: Thread;
  #running: Job | undefined;
  /** What the worker has: all that only a new session can change, and the text of each file. */
  #sent: { outline: string; texts: Map<string, string> } | undefined;

  constructor(newThread: () => Thread, situation: () => Situation) {
    this.#newThread = newThread;
    this.#situation = situation;
    this.#thread = newThread();
  }

  ask<Name extends keyof SessionCalls>(name: Name, given: Arguments<Name>): Promise<Result<Name>> {
    return new Promise((resolve, reject) => {
      const run = async (thread: Thread): Promise<void> => {
        await this.#synchronise(thread);
        resolve(await thread.call(name, given));
      };
      this.#waiting.push({ yields: UNASKED.includes(name), run, reject });
      if (this.#running) this.hurry();
      else void this.#work();
    });
  }

  /** Gives up the work under way, if nobody asked for it and it does not end soon. */
  hurry(): void {
    const job = this.#running;
    if (!job?.yields) return;
    setTimeout(() => this.#running === job && this.#thread.end(new Halt("", true)), PATIENCE);
  }

  stop(halt = new Halt("Stopped.")): void {
    for (const job of this.#waiting.splice(0)) job.reject(halt);
    if (this.#running) this.#thread.end(halt);
  }

  /** Drops all work, and starts the next call in a new session. */
  reset(): void {
    this.stop(new Halt("", true));
    this.#sent = undefined;
  }

  async #work(): Promise<void> {
    this.busyChanged.send(true);
    for (let job = this.#waiting.shift(); job; job = this.#waiting.shift()) {
      this.#running = job;
      if (this.#thread.hasEnded) [this.#thread, this.#sent] = [this.#newThread(), undefined];
      await job.run(this.#thread).catch(job.reject);
    }
    this.#running = undefined;
    this.busyChanged.send(false);
  }

  async #synchronise(thread: Thread): Promise<void> {
    const { setup, entries } = this.#situation();
    const texts = new Map(setup.files.map(({ path, text }) => [path, text]));
    const outline = JSON.stringify([setup.root, setup.flags, [...texts.keys()]]);
    const sent = this.#sent;
    this.#sent = undefined;
    if (sent?.outline !== outline) await thread.call("open", { setup, entries });
    else
      for (const [path, text] of texts) if (sent.texts.get(path) !== text) await thread.call("write", { path, text });
    this.#sent = { outline, texts };
  }
}
