// The files of the work in hand. The list and its files are replaced, never changed, so that a copy stays as it was.

import type { Use } from "../engine/protocol.ts";
import { Signal } from "../signal.ts";
import { comparePaths, isReadUnasked, possibleUse } from "../work/paths.ts";
import type { Work, WorkFile } from "../work/work.ts";

const REPEATABLE: Use[] = ["var-file", "mock"];

export class Folder {
  /** Tells whether only the text of the open file has changed. */
  readonly changed = new Signal<[boolean]>();
  readonly selected = new Signal();
  files: WorkFile[] = [];
  open = "";
  root = "";

  load({ files, open, root }: Work): void {
    [this.files, this.open, this.root] = [sorted(files), open, root];
  }

  file(path = this.open): WorkFile | undefined {
    return this.files.find((file) => file.path === path);
  }

  paths(): string[] {
    return this.files.map(({ path }) => path);
  }

  select(path: string): void {
    this.open = path;
    this.selected.send();
  }

  type(text: string): void {
    this.files = this.files.map((file) => (file.path === this.open ? { ...file, text } : file));
    this.changed.send(true);
  }

  /** Replaces files of the same paths. One that is added alone is put to its use, as that is what it was added for. */
  add(added: WorkFile[]): void {
    const [first] = added;
    if (!first) return;
    const paths = new Set(added.map(({ path }) => path));
    this.files = [...this.files.filter(({ path }) => !paths.has(path)), ...added];
    this.open = first.path;
    const isForFlag = added.length === 1 && !("use" in first) && !isReadUnasked(first.path, this.root);
    this.setUse(first.path, isForFlag ? possibleUse(first.path, first.text) : first.use);
  }

  rename(from: string, path: string): void {
    if (this.open === from) this.open = path;
    const renamed = ({ text, use }: WorkFile): WorkFile => ({
      path,
      text,
      use: possibleUse(path, text) === use ? use : undefined,
    });
    this.#replace(this.files.map((file) => (file.path === from ? renamed(file) : file)));
  }

  remove(path: string): void {
    this.#replace(this.files.filter((file) => file.path !== path));
  }

  setUse(path: string, use: Use | undefined): void {
    const isDisplaced = (file: WorkFile): boolean => file.use === use && !!use && !REPEATABLE.includes(use);
    const used = (file: WorkFile): WorkFile =>
      file.path === path ? { ...file, use } : isDisplaced(file) ? { ...file, use: undefined } : file;
    this.#replace(this.files.map(used));
  }

  setRoot(root: string): void {
    this.root = root;
    this.changed.send(false);
  }

  #replace(files: WorkFile[]): void {
    this.files = sorted(files);
    if (!this.file()) this.open = this.files[0]?.path ?? "";
    if (!files.some(({ path }) => path.startsWith(`${this.root}/`))) this.root = "";
    this.changed.send(false);
  }
}

function sorted(files: WorkFile[]): WorkFile[] {
  return files.toSorted((left, right) => comparePaths(left.path, right.path));
}
