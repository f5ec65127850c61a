// Warnings, answers and errors, as the terminal has them.

import { button, type Child, element, plural } from "../dom.ts";
import type { Language } from "../engine/language.ts";
import type { Answer, Outcome, Place, Problem } from "../engine/protocol.ts";
import { lines, tree } from "./tree.ts";

export function outcomeView(language: Language, outcome: Outcome, reveal?: (place: Place) => void): Child[] {
  const saved = outcome.created.map(({ path }) => element("p", { className: "faint" }, `Added ${path} to the files.`));
  return [
    ...outcome.warnings.map((warning) => report(warning, reveal)),
    ...outcome.answers.flatMap((answer) => answerView(language, answer)),
    ...outcome.errors.map((error) => report(error, reveal)),
    ...saved,
    outcome.quits && element("p", { className: "faint" }, "There is nothing to leave: close the tab."),
  ];
}

/** What a screen reader says of it. */
export function spoken({ warnings, answers, errors }: Outcome): string {
  const problem = ({ severity, summary, details }: Problem): string =>
    [`${severity}: ${summary}`, ...details].join(". ");
  return [...warnings.map(problem), ...answers.map(({ text }) => text), ...errors.map(problem)].join("\n") || "Done.";
}

function answerView(language: Language, { text, isCode, omitted }: Answer): Child[] {
  return [
    isCode ? tree(text, language.colour(text, true)) : lines(text),
    omitted > 0 && element("p", { className: "faint" }, `The page leaves out the last ${plural(omitted, "byte")}.`),
  ];
}

function report({ severity, report: text, place }: Problem, reveal?: (place: Place) => void): HTMLElement {
  const row = (line: string, at: number): HTMLElement => {
    if (at === 0) return element("div", { className: "headline" }, line);
    const [, arrow, location] = /^(\s*--> )([^<].*)$/.exec(line) ?? [];
    if (location && place && reveal && at === 1)
      return element(
        "div",
        {},
        arrow,
        button(location, () => reveal(place), "link"),
      );
    const [, margin, rest = ""] = /^([\d\s]*\||\s*(?:-->|:::).*)(.*)$/.exec(line) ?? [];
    if (margin === undefined) return element("div", { className: "remark" }, line);
    const className = /^\s*\|$/.test(margin) ? "carets" : "";
    return element("div", {}, element("span", { className: "faint" }, margin), element("span", { className }, rest));
  };
  // Quoted lines scroll sideways, which the keyboard must be able to do too.
  return element(
    "div",
    { className: `report ${severity}`, tabIndex: 0, role: "group", ariaLabel: severity },
    ...text.split("\n").map(row),
  );
}
