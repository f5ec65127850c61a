// The examples and lessons that come with the page, and work from a transcript.

import type { Language } from "../engine/language.ts";
import { isReadUnasked, possibleUse } from "./paths.ts";
import { isNarration, newWork, type Work } from "./work.ts";

/** A folder in playground/examples. Its transcript opens with a title, and a paragraph about it. */
export interface ExampleFolder {
  name: string;
  transcript: string;
  files: { path: string; text: string }[];
}

export interface Shipped {
  /** Such as `#lesson=3`. */
  fragment: string;
  summary: string;
  work: Work;
}

/** To be played step by step. Its first line of narration is its title. */
export function fromTranscript(language: Language, name: string, text: string): Work {
  const upcoming = language.readTranscript(name, text);
  const first = upcoming[0] ?? "";
  return newWork({ title: (isNarration(first) && paragraphs(first)[0]?.slice(0, 80)) || name, upcoming });
}

export function paragraphs(narration: string): string[] {
  const text = narration.replace(/^# ?/gm, "").trim();
  return text.split(/\n\s*\n/).map((paragraph) => paragraph.replaceAll("\n", " "));
}

export function lessons(language: Language): Shipped[] {
  return language.catalogue.lessons.map((text, at) => {
    const work = fromTranscript(language, `lesson ${at + 1}`, text);
    return { fragment: `#lesson=${at + 1}`, summary: "", work };
  });
}

export function examples(language: Language, folders: ExampleFolder[]): Shipped[] {
  return folders.map(({ name, transcript, files }) => {
    const { title, upcoming: entries } = fromTranscript(language, name, transcript);
    const used = files.map((file) => ({
      ...file,
      use: isReadUnasked(file.path, "") ? undefined : possibleUse(file.path, file.text),
    }));
    const summary = paragraphs(entries[0] ?? "")[1]?.replace(/(?<=\.) .*/, "") ?? "";
    return { fragment: `#example=${name}`, summary, work: newWork({ title, files: used, entries }) };
  });
}
