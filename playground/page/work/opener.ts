// Chooses the work on the desk: from the address, from storage, or as the user picks.

import type { Desk } from "../desk/desk.ts";
import { ask } from "../dialogs/ask.ts";
import { messageOf } from "../dom.ts";
import { dismiss, notify } from "../notices.ts";
import type { Keeper } from "./keeper.ts";
import { fromPayload } from "./link.ts";
import type { Shipped } from "./shipped.ts";
import { allStored, type Stored } from "./storage.ts";
import { isNarration, newWork, type Work } from "./work.ts";

export class Opener {
  readonly #desk: Desk;
  readonly #keeper: Keeper;
  readonly #shipped: Shipped[];
  #hasOpened = false;

  /** The first of `shipped` is what a new user sees. */
  constructor(desk: Desk, keeper: Keeper, shipped: Shipped[]) {
    this.#desk = desk;
    this.#keeper = keeper;
    this.#shipped = shipped;
    addEventListener("popstate", () => this.followAddress());
    desk.log.stepped.listen(() => this.#noteStep());
  }

  async followAddress(): Promise<void> {
    if (!(await this.#mayLeave())) return;
    try {
      const linked = await this.#linked(new URLSearchParams(location.hash.slice(1)));
      if (linked) this.#show(linked);
      else this.#resume();
    } catch (error) {
      if (!this.#hasOpened) this.#resume();
      notify("link", "error", `This link cannot be opened: ${messageOf(error)}.`);
    }
  }

  async openShipped({ fragment, work }: Shipped): Promise<void> {
    await this.#go(fragment, work);
  }

  async openStored(stored: Stored): Promise<void> {
    await this.#go("", stored.work, stored);
  }

  async openNew(work: Work): Promise<void> {
    if (await this.#go("", work)) this.#desk.edited.send();
  }

  async #go(fragment: string, work: Work, stored?: Stored): Promise<boolean> {
    if (!(await this.#mayLeave())) return false;
    history.pushState({ id: stored?.id }, "", location.href.split("#")[0] + fragment);
    this.#show(work, stored);
    return true;
  }

  async #mayLeave(): Promise<boolean> {
    const text = "Part of this work is not in the browser's storage, and will be lost.";
    return this.#keeper.flush() || (await ask("Leave this work?", text, "Leave"));
  }

  async #linked(fields: URLSearchParams): Promise<Work | undefined> {
    const [[kind, value] = []] = fields;
    if (kind === undefined || value === undefined) return undefined;
    if (kind === "work") return fromPayload(value);
    const work = this.#shipped.find(({ fragment }) => fragment === `#${kind}=${value}`)?.work;
    if (!work) throw new Error("it names nothing that this playground has");
    const starts = work.upcoming.flatMap((text, at) => (isNarration(text) ? [] : [at]));
    const at = starts[Math.max(Math.floor(Number(fields.get("step"))) || 0, 0)] ?? work.upcoming.length;
    return { ...work, entries: [...work.entries, ...work.upcoming.slice(0, at)], upcoming: work.upcoming.slice(at) };
  }

  #resume(): void {
    const { readable, unreadable } = allStored();
    const stored = readable.find(({ id }) => id === history.state?.id) ?? readable[0];
    this.#show(stored?.work ?? this.#shipped[0]?.work ?? newWork({}), stored);
    if (unreadable > 0 && !stored) {
      notify("link", "error", "Your stored work is damaged, or needs a newer playground. It has been left as it is.");
    }
  }

  #show(work: Work, stored?: Stored): void {
    this.#hasOpened = true;
    dismiss("link", "files", "console");
    this.#keeper.follow(stored);
    this.#desk.open(work);
  }

  /** The place in a lesson that has not been changed is kept in the address. */
  #noteStep(): void {
    const lesson = /^#lesson=\d+/.exec(location.hash)?.[0];
    const step = this.#desk.log.lines.filter(({ text }) => !isNarration(text)).length;
    if (lesson) history.replaceState(null, "", step ? `${lesson}&step=${step}` : lesson);
  }
}
