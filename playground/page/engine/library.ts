// One instance of the WebAssembly module: JSON in, JSON out.

import type { Arguments, Calls, Result } from "./protocol.ts";

interface Exports {
  memory: WebAssembly.Memory;
  reserve(length: number): number;
  respond(): number;
  length(): number;
}

/** The library turned a request down, and can take the next. After any other error, the instance is of no use. */
export class Refusal extends Error {}

export class Library {
  readonly #exports: Exports;

  private constructor(instance: WebAssembly.Instance) {
    this.#exports = instance.exports as unknown as Exports;
  }

  static async start(module: WebAssembly.Module): Promise<Library> {
    const page = {
      now: (): number => Date.now() / 1000,
      random: (): number => crypto.getRandomValues(new Uint8Array(1))[0] ?? 0,
    };
    return new Library(await WebAssembly.instantiate(module, { page }));
  }

  call<Name extends keyof Calls>(name: Name, given: Arguments<Name>): Result<Name> {
    const request = new TextEncoder().encode(JSON.stringify({ [name]: given }, wellFormed));
    this.#bytes(this.#exports.reserve(request.length), request.length).set(request);
    const response = this.#bytes(this.#exports.respond(), this.#exports.length());
    const parsed: { Ok: Result<Name> } | { Err: string } = JSON.parse(new TextDecoder().decode(response));
    if ("Err" in parsed) throw new Refusal(parsed.Err);
    return parsed.Ok;
  }

  #bytes(address: number, length: number): Uint8Array {
    // An address above 2 GiB arrives as a negative number.
    return new Uint8Array(this.#exports.memory.buffer, address >>> 0, length);
  }
}

/** Half of a surrogate pair has no UTF-8. */
function wellFormed(_key: string, value: unknown): unknown {
  return typeof value === "string" ? value.toWellFormed() : value;
}
