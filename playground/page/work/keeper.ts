// Stores the work as it changes. What came from a link, an example or a lesson is stored as a new piece, and only once
// it has been changed.

import type { Desk } from "../desk/desk.ts";
import { button, byId } from "../dom.ts";
import { dismiss, notify } from "../notices.ts";
import { type Secret, type SecretFinder, withoutSecrets } from "./secrets.ts";
import { keyOf, type Stored, store } from "./storage.ts";
import type { Work } from "./work.ts";

const DELAY = 400;

export class Keeper {
  readonly #desk: Desk;
  readonly #finder: SecretFinder;
  #id: string | undefined;
  #keepsSecrets = false;
  /** The work as it was last stored, or else as it was opened. */
  #earlier: Work | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #isWhole = true;

  constructor(desk: Desk, finder: SecretFinder) {
    this.#desk = desk;
    this.#finder = finder;
    desk.edited.listen(() => this.#schedule());
    desk.moved.listen(() => this.#id && this.#schedule());
    // Another tab has stored the same piece, so this one goes on as a copy.
    addEventListener("storage", ({ key }) => this.#id && key === keyOf(this.#id) && this.detach());
    addEventListener("beforeunload", (event) => this.flush() || event.preventDefault());
    document.addEventListener("visibilitychange", () => this.flush());
  }

  get id(): string | undefined {
    return this.#id;
  }

  /** Call when the desk has other work. */
  follow(stored: Stored | undefined): void {
    clearTimeout(this.#timer);
    [this.#id, this.#keepsSecrets, this.#timer] = [stored?.id, stored?.keepsSecrets ?? false, undefined];
    [this.#earlier, this.#isWhole] = [stored?.work, true];
    dismiss("storage");
    byId("saved").textContent = stored ? "Saved in this browser" : "";
  }

  detach(): void {
    this.#id = undefined;
    byId("saved").textContent = "";
  }

  /** Stores any change at once, and tells whether all of the work would come back. */
  flush(): boolean {
    if (this.#timer !== undefined) this.#save();
    return this.#isWhole;
  }

  #schedule(): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#save(), DELAY);
  }

  #save(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const whole = this.#desk.work();
    const secrets = this.#keepsSecrets ? [] : this.#finder.find(whole);
    const work = this.#storable(whole, secrets);
    const id = this.#id ?? Array.from(crypto.getRandomValues(new Uint32Array(2)), (part) => part.toString(36)).join("");
    try {
      store({ id, saved: Date.now(), keepsSecrets: this.#keepsSecrets, work });
    } catch {
      this.#isWhole = false;
      byId("saved").textContent = "Not saved";
      notify("storage", "warning", "This work is not saved: the browser's storage is full or switched off.");
      return;
    }
    [this.#id, this.#earlier, this.#isWhole] = [id, work, secrets.length === 0];
    // A reload now comes back to this piece, rather than to the link that it started from.
    history.replaceState({ id }, "", location.href.split("#")[0]);
    byId("saved").textContent = this.#isWhole ? "Saved in this browser" : "Saved in part";
    if (this.#isWhole) dismiss("storage");
    else this.#warn(secrets);
  }

  /** A file that has come to hold a secret stays as it was before, rather than being lost whole. */
  #storable(whole: Work, secrets: Secret[]): Work {
    const work = withoutSecrets(whole, secrets);
    const held = secrets.filter(({ kind }) => kind === "file").map(({ key }) => key);
    const earlier = this.#earlier?.files.filter(({ path }) => held.includes(path)) ?? [];
    if (earlier.length === 0) return work;
    const merged = { ...work, files: [...work.files, ...earlier] };
    return withoutSecrets(merged, this.#finder.find({ ...merged, entries: whole.entries }));
  }

  #warn(secrets: Secret[]): void {
    const more = secrets.length > 3 ? `; and ${secrets.length - 3} more` : "";
    const reasons = secrets.slice(0, 3).map(({ description }) => description);
    const agree = (): void => {
      this.#keepsSecrets = true;
      this.#save();
    };
    const text = `Kept out of the browser's storage, and lost on a reload: ${reasons.join("; ")}${more}.`;
    notify("storage", "warning", text, button("Store secrets too", agree));
  }
}
