// An answer as the terminal prints it, folding at each bracket that spans lines.

import { button, element, plural } from "../dom.ts";
import { painted } from "../editor/colour.ts";
import type { Stretch } from "../engine/protocol.ts";

/** An answer with more lines starts with its inner parts folded. */
const MOST_UNFOLDED = 24;
const ROWS_AT_A_TIME = 100;
const LONGEST_ROW = 4000;

interface Row {
  text: string;
  start: number;
  stretches: Stretch[];
  children: Row[];
  /** The line that closes what this one opens. */
  closer?: Row;
}

export function tree(text: string, stretches: Stretch[]): HTMLElement {
  const rows = rowsOf(text, stretches);
  const parent = element("div", { className: "tree" });
  appendRows(parent, nested(rows), rows.length <= MOST_UNFOLDED ? Number.POSITIVE_INFINITY : 1);
  return parent;
}

function rowsOf(text: string, stretches: Stretch[]): Row[] {
  let [start, first] = [0, 0];
  return text.split("\n").map((line) => {
    while ((stretches[first]?.[2] ?? Number.POSITIVE_INFINITY) <= start) first++;
    let last = first;
    while ((stretches[last]?.[1] ?? Number.POSITIVE_INFINITY) < start + line.length) last++;
    const row = { text: line, start, stretches: stretches.slice(first, last), children: [] };
    start += line.length + 1;
    return row;
  });
}

function nested(rows: Row[]): Row[] {
  const top: Row[] = [];
  const open: Row[] = [];
  let heredoc: string | undefined;
  for (const row of rows) {
    const opener = heredoc === undefined && /^\s*[\])}]/.test(row.text) ? open.pop() : undefined;
    if (opener) opener.closer = row;
    else (open.at(-1)?.children ?? top).push(row);
    if (heredoc === undefined) {
      if (!opener && /[[({]$/.test(row.text)) open.push(row);
      heredoc = /<<-?(EOT_*)$/.exec(row.text)?.[1];
    } else if (new RegExp(`^\\s*${heredoc}(,| = .*)?$`).test(row.text)) heredoc = undefined;
  }
  return top;
}

/** Rows are made only when they come to be shown. `levels` of them start unfolded. */
function appendRows(parent: HTMLElement, rows: Row[], levels: number): void {
  parent.append(...rows.slice(0, ROWS_AT_A_TIME).map((row) => (row.children.length ? fold(row, levels) : line(row))));
  const rest = rows.slice(ROWS_AT_A_TIME);
  if (rest.length === 0) return;
  const showMore = (): void => {
    more.remove();
    appendRows(parent, rest, levels);
    parent.querySelector<HTMLElement>(":scope > .more")?.focus({ preventScroll: true });
  };
  const more = button(`Show more (${rest.length.toLocaleString("en")} left)`, showMore, "link more");
  parent.append(more);
}

/** What a command says, which does not fold. */
export function lines(text: string): HTMLElement {
  const parent = element("div", { className: "said" });
  appendRows(parent, rowsOf(text, []), 0);
  return parent;
}

/** A line that wraps goes on after its indentation, the lines that draw a tree, or a table's first columns. */
function indented<Made extends HTMLElement>(row: Made, text: string): Made {
  const indent = /^.{0,28}(?: {2}|[│├└─] )(?=\S)/.exec(text)?.[0].length ?? 0;
  row.style.setProperty("--indent", `${indent}ch`);
  return row;
}

function line({ text, stretches, start }: Row): HTMLElement {
  const row = indented(element("div", { className: "row" }), text);
  const show = (): void => row.replaceChildren(element("span", {}, ...painted(text, stretches, start)));
  if (text.length <= LONGEST_ROW) show();
  else row.append(text.slice(0, LONGEST_ROW), button(`… show all ${plural(text.length, "character")}`, show, "link"));
  return row;
}

function fold(row: Row, levels: number): HTMLElement {
  const summary = element("summary", { className: "row" }, ...painted(row.text, row.stretches, row.start));
  summary.dataset.folded = ` ⋯ ${row.children.length} ${row.closer?.text.trim() ?? ""}`;
  summary.style.setProperty("--marker", `${row.text.search(/\S/)}ch`);
  const details = element("details", { open: levels > 0 }, indented(summary, row.text));
  const unfold = (): void => {
    if (!details.open || details.children.length > 1) return;
    const inside = element("div");
    appendRows(inside, row.children, levels - 1);
    details.append(inside, row.closer ? line(row.closer) : "");
  };
  details.ontoggle = unfold;
  unfold();
  return details;
}
