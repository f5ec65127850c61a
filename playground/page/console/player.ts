// The controls that play entries step by step.

import type { Desk } from "../desk/desk.ts";
import { button, byId, fill } from "../dom.ts";
import type { Opener } from "../work/opener.ts";
import type { Shipped } from "../work/shipped.ts";
import { isNarration } from "../work/work.ts";

/** How near the end of the console counts as its end, in pixels. */
const SLACK = 32;

export function offerSteps(desk: Desk, opener: Opener, lessons: Shipped[]): void {
  const { log } = desk;
  let isPlaying = false;
  const render = (): void => {
    const count = (entries: string[]): number => entries.filter((text) => !isNarration(text)).length;
    const [played, left] = [count(log.lines.map(({ text }) => text)), count(log.upcoming)];
    isPlaying = played + left > 0 && (isPlaying || left > 0);
    byId("player").hidden = !isPlaying;
    Object.assign(byId("progress"), { value: played, max: played + left });
    byId("position").textContent = `${played} of ${played + left}`;
    byId("back").ariaDisabled = String(played === 0);
    for (const id of ["step", "finish"]) byId(id).ariaDisabled = String(left === 0);
    const at = lessons.findIndex(({ work }) => work.title === desk.title);
    const next = at >= 0 && left === 0 ? lessons[at + 1] : undefined;
    fill(byId("onward"), next && button(`Next lesson: ${next.work.title}`, () => opener.openShipped(next)));
  };
  log.changed.listen(render);
  desk.opened.listen(() => {
    isPlaying = location.hash.startsWith("#lesson");
    render();
  });
  byId("step").onclick = (): void => log.step();
  byId("back").onclick = (): void => log.stepBack();
  byId("finish").onclick = (): void => log.step(Number.POSITIVE_INFINITY);
  byId("rewind").onclick = (): void => log.stepBack(Number.POSITIVE_INFINITY);
  // A presenter's remote control sends these keys. Page Down first shows the rest of a long step.
  const page = (event: KeyboardEvent): void => {
    const isElsewhere = (event.target as Element).closest("#editor, dialog");
    if (!isPlaying || isElsewhere || !["PageDown", "PageUp"].includes(event.key)) return;
    event.preventDefault();
    const scroller = byId("scroller");
    const isAtEnd = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < SLACK;
    if (event.key === "PageUp") log.stepBack();
    else if (isAtEnd) log.step();
    else scroller.scrollBy(0, 0.85 * scroller.clientHeight);
  };
  addEventListener("keydown", page, { capture: true });
}
