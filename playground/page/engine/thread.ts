// A worker that takes one call at a time, and can be ended in the middle of one.

import { Refusal } from "./library.ts";
import type { Arguments, Result, SessionCalls } from "./protocol.ts";
import type { Response } from "./worker.ts";

/** Why a call got no answer. */
export class Halt extends Error {
  /** It only made way for other work, and can be asked again. */
  readonly isYield: boolean;

  constructor(message: string, isYield = false) {
    super(message);
    this.isYield = isYield;
  }
}

export class Thread {
  readonly #worker: Worker;
  #halt: Halt | undefined;
  #reject: (halt: Halt) => void = () => {};

  constructor(scriptUrl: string, module: WebAssembly.Module) {
    this.#worker = new Worker(scriptUrl);
    this.#worker.onerror = (): void => this.end(new Halt("The browser could not run the evaluator's worker."));
    this.#worker.postMessage(module);
  }

  get hasEnded(): boolean {
    return this.#halt !== undefined;
  }

  call<Name extends keyof SessionCalls>(name: Name, given: Arguments<Name>): Promise<Result<Name>> {
    if (this.#halt) return Promise.reject(this.#halt);
    return new Promise((resolve, reject) => {
      this.#reject = reject;
      this.#worker.onmessage = ({ data }: MessageEvent<Response>): void => {
        if ("result" in data) resolve(data.result as Result<Name>);
        else if ("refusal" in data) reject(new Refusal(data.refusal));
        else this.end(new Halt(data.crash));
      };
      this.#worker.postMessage([name, given]);
    });
  }

  end(halt: Halt): void {
    this.#halt = halt;
    this.#worker.terminate();
    this.#reject(halt);
  }
}
