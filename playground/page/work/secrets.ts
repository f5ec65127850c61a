// Which files and entries to warn of, before a link or the browser's storage takes them.

import type { Language } from "../engine/language.ts";
import type { Clues } from "../engine/protocol.ts";
import { possibleUse } from "./paths.ts";
import { isNarration, type Work } from "./work.ts";

export interface Secret {
  kind: "file" | "entry";
  /** A file's path, or an entry's text. */
  key: string;
  /** Names it and says why, without repeating the secret. */
  description: string;
}

export class SecretFinder {
  readonly #language: Language;
  /** What the page itself ships with is no secret. */
  readonly #public: Set<string>;
  /** Entries that the terminal would keep out of its history. */
  readonly #suspects = new Set<string>();
  #clues = new Map<string, Clues>();

  constructor(language: Language, shipped: Work[]) {
    this.#language = language;
    this.#public = new Set(shipped.flatMap(textsOf));
  }

  suspect(entry: string): void {
    this.#suspects.add(entry);
  }

  find(work: Work): Secret[] {
    const isData = (path: string, text: string): boolean =>
      !["var-file", "mock", undefined].includes(possibleUse(path, text));
    const files = work.files.filter(({ path, text }) => !isData(path, text));
    const texts = textsOf({ ...work, files });
    this.#clues = new Map(texts.map((text) => [text, this.#clues.get(text) ?? this.#language.clues(text)]));
    const sensitive = new Set([...this.#clues.values()].flatMap((clues) => clues.sensitiveVariables));
    const judge = (text: string): string | undefined => {
      const clues = this.#clues.get(text);
      const name = clues?.assigned.find((assigned) => sensitive.has(assigned));
      return clues?.reason ?? (name && `sets the sensitive variable ${name}`);
    };

    const secrets: Secret[] = [];
    for (const { path, text } of work.files.filter((file) => !this.#public.has(file.text))) {
      const use = possibleUse(path, text);
      const reason = use === "state" ? "is a state" : use === "plan-file" ? "is a plan" : judge(text);
      if (reason) secrets.push({ kind: "file", key: path, description: `${path} ${reason}` });
    }
    let number = 0;
    for (const text of [...work.entries, ...work.upcoming]) {
      if (!isNarration(text)) number++;
      const reason = judge(text) ?? (this.#suspects.has(text) && "may hold a sensitive value");
      if (!reason || this.#public.has(text)) continue;
      secrets.push({ kind: "entry", key: text, description: `entry ${number} ${reason}` });
    }
    return secrets;
  }
}

function textsOf(work: Work): string[] {
  return [...work.files.map((file) => file.text), ...work.entries, ...work.upcoming];
}

export function withoutSecrets(work: Work, secrets: Secret[]): Work {
  const isPublic = (kind: Secret["kind"], key: string): boolean =>
    !secrets.some((secret) => secret.kind === kind && secret.key === key);
  return {
    ...work,
    files: work.files.filter(({ path }) => isPublic("file", path)),
    entries: work.entries.filter((text) => isPublic("entry", text)),
    upcoming: work.upcoming.filter((text) => isPublic("entry", text)),
  };
}
