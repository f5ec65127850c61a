// What the library can say about text without evaluating it. The page asks this on its own thread, so that colours and
// Enter do not wait for a busy worker.

import type { Library } from "./library.ts";
import type { Catalogue, Clues, Setup, Stretch } from "./protocol.ts";

/** Longer texts are not worth a pause at each key. */
const LONGEST_COLOURED = 300_000;

export class Language {
  readonly catalogue: Catalogue;
  readonly #library: Library;

  constructor(library: Library) {
    this.#library = library;
    this.catalogue = library.call("catalogue", {});
  }

  /** The folder that the functions' examples run in. */
  sampleSetup(isTofu: boolean): Setup {
    const files = this.catalogue.samples.map(([path, text]) => ({ path, text }));
    return { files, root: "", flags: [["tofu", String(isTofu)]], home: "/home/you" };
  }

  colour(text: string, isAnswer = false): Stretch[] {
    return text.length > LONGEST_COLOURED ? [] : this.#library.call("colour", { text, isAnswer });
  }

  entriesIn(text: string): string[] {
    const { entries } = this.#library.call("split", { text });
    return entries.map((entry) => entry.trimEnd()).filter((entry) => entry !== "");
  }

  /** Whether the text leaves nothing open that a further line could close. */
  isComplete(text: string): boolean {
    return this.#library.call("split", { text }).isComplete;
  }

  /** The signature of the function whose arguments are being typed. */
  signature(before: string): string | null {
    return this.#library.call("signature", { before });
  }

  clues(text: string): Clues {
    return this.#library.call("clues", { text });
  }

  readTranscript(name: string, text: string): string[] {
    return this.#library.call("readTranscript", { name, text });
  }
}
