/** Something that happens, and those who want to know. */
export class Signal<Details extends unknown[] = []> {
  readonly #listeners: ((...details: Details) => void)[] = [];

  listen(listener: (...details: Details) => void): void {
    this.#listeners.push(listener);
  }

  send(...details: Details): void {
    for (const listener of this.#listeners) listener(...details);
  }
}
