// Transcripts, as `tfsh replay` reads them: played from the disk or from the files, and saved.

import type { Desk } from "../desk/desk.ts";
import { isRepeatable } from "../desk/log.ts";
import { byId, download, messageOf } from "../dom.ts";
import type { Language } from "../engine/language.ts";
import { notify } from "../notices.ts";
import type { Opener } from "../work/opener.ts";
import { fromTranscript } from "../work/shipped.ts";
import { isNarration, MOST_ENTRIES } from "../work/work.ts";

const LONGEST_TRANSCRIPT = 4 << 20;

export class Transcripts {
  readonly #desk: Desk;
  readonly #opener: Opener;
  readonly #language: Language;
  #picksOverFiles = false;

  constructor(desk: Desk, opener: Opener, language: Language) {
    [this.#desk, this.#opener, this.#language] = [desk, opener, language];
    const input = byId<HTMLInputElement>("pick-transcript");
    input.onchange = (): void => {
      const file = input.files?.[0];
      input.value = "";
      if (file) void this.play(file, this.#picksOverFiles);
    };
    byId("save-transcript").onclick = (): Promise<void> => this.#save();
  }

  pick(isOverFiles: boolean): void {
    this.#picksOverFiles = isOverFiles;
    byId("pick-transcript").click();
  }

  /** As new work, which may have a copy of the files in hand. */
  async play(file: File, isOverFiles: boolean): Promise<void> {
    try {
      if (file.size > LONGEST_TRANSCRIPT) throw new Error(`it is larger than ${LONGEST_TRANSCRIPT >> 20} MiB`);
      const work = fromTranscript(this.#language, file.name, await file.text());
      if (work.upcoming.length > MOST_ENTRIES) throw new Error(`it has more than ${MOST_ENTRIES} entries`);
      const { files, open, root, plan, tofu } = this.#desk.work();
      await this.#opener.openNew(isOverFiles ? { ...work, files, open, root, plan, tofu } : work);
    } catch (error) {
      notify("console", "error", `${file.name} cannot be played: ${messageOf(error)}`);
    }
  }

  async #save(): Promise<void> {
    const { log, engine, title } = this.#desk;
    const answered = log.lines.filter((line) => line.failure === undefined && isRepeatable(line));
    const text = unanswered([...answered.map((line) => line.text), ...log.upcoming]);
    const words = title.toLowerCase().match(/[\p{L}\d]+/gu) ?? ["transcript"];
    try {
      download(`${words.join("-")}.txt`, await engine.ask("transcribe", { text }));
    } catch (error) {
      notify("console", "error", `No transcript was saved: ${messageOf(error)}`);
    }
  }
}

/** A transcript without its answers. */
function unanswered(entries: string[]): string {
  const written = (text: string, at: number): string => {
    if (!isNarration(text)) return `> ${text.replaceAll("\n", "\n. ")}\n`;
    const gap = at > 0 && !isNarration(entries[at - 1] ?? "") ? "\n" : "";
    return `${gap}${text.replace(/^#(?=\S)/gm, "# ")}\n`;
  };
  return entries.map(written).join("");
}
