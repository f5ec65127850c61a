// The function reference. Each example can be changed and run, in a session of its own.

import { outcomeView } from "../console/outcome.ts";
import type { Desk } from "../desk/desk.ts";
import { element, fill, messageOf, plural, prose } from "../dom.ts";
import type { Language } from "../engine/language.ts";
import type { FunctionEntry } from "../engine/protocol.ts";
import { showDialog } from "./ask.ts";

export function showFunctions(desk: Desk, language: Language): void {
  const items = new Map(language.catalogue.functions.map((entry) => [entry, item(entry, desk, language)]));
  const list = element("div", { className: "functions" });
  const count = element("p", { className: "faint", role: "status" });
  const render = (): void => {
    const query = search.value.trim().toLowerCase();
    const found = matching([...items.keys()], query);
    const heading = (entry: FunctionEntry, at: number): HTMLElement | false =>
      !query && entry.family !== found[at - 1]?.family && element("h3", {}, entry.family);
    fill(list, ...found.flatMap((entry, at) => [heading(entry, at), items.get(entry)])).scrollTop = 0;
    count.textContent = plural(found.length, "function");
  };
  const placeholder = "Search by name, or by what it does";
  const search = element("input", {
    type: "search",
    placeholder,
    ariaLabel: placeholder,
    autofocus: true,
    oninput: render,
  });
  render();
  showDialog("Functions", "drawer", search, count, list);
}

/** Those that have every word, with the best match of name first. */
function matching(entries: FunctionEntry[], query: string): FunctionEntry[] {
  const words = query.split(/[\s(]+/);
  const has = ({ name, summary, family }: FunctionEntry): boolean =>
    words.every((word) => `${name} ${summary} ${family}`.toLowerCase().includes(word));
  const rank = ({ name }: FunctionEntry): number =>
    Number(name === query) + Number(name.startsWith(query)) + Number(name.includes(query));
  return entries.filter(has).sort((left, right) => rank(right) - rank(left));
}

function item(entry: FunctionEntry, desk: Desk, language: Language): HTMLElement {
  const { name, signature, summary, example, answer, isExtension } = entry;
  const input = element("input", {
    value: example,
    ariaLabel: `Example of ${name}`,
    spellcheck: false,
    autocapitalize: "off",
  });
  const result = element(
    "div",
    { className: "reply", ariaLive: "polite" },
    element("code", { className: "faint" }, `→ ${answer}`),
  );
  const onsubmit = async (event: Event): Promise<void> => {
    event.preventDefault();
    const setup = language.sampleSetup(desk.isTofu);
    const outcome = await desk.engine.ask("apart", { setup, text: input.value }).catch(messageOf);
    fill(result, ...(typeof outcome === "string" ? [outcome] : outcomeView(language, outcome)));
  };
  return element(
    "article",
    {},
    element("code", { className: "signature" }, element("strong", {}, name), signature.slice(name.length)),
    element("p", {}, ...prose(summary), isExtension && element("span", { className: "warning" }, " Not in Terraform.")),
    element("form", { onsubmit }, input, element("button", { ariaLabel: `Run the example of ${name}` }, "Run")),
    result,
  );
}
