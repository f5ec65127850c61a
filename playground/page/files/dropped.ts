// Goes through the files and folders that are dropped on the page.

import { MOST_FILES } from "../work/work.ts";

export type Incoming = [path: string, file: File];

/** Chromium's. Its older entries cannot list a folder for a page that was opened from disk. */
interface WithHandle extends DataTransferItem {
  getAsFileSystemHandle?(): Promise<FileSystemHandle | null>;
}

type Dropped = FileSystemHandle | FileSystemEntry;

export function isWanted(path: string): boolean {
  return !/(^|\/)(\.git|node_modules|\.terraform\/providers|\.DS_Store)(\/|$)/.test(path);
}

/** Call it during the event, after which the items are gone. It stops once there are too many files. */
export async function droppedFiles(transfer: DataTransfer): Promise<Incoming[]> {
  const items = [...transfer.items].filter(({ kind }) => kind === "file");
  const tops = await Promise.all(
    items.map((item: WithHandle) => item.getAsFileSystemHandle?.() ?? item.webkitGetAsEntry()),
  );
  const found: Incoming[] = [];
  const visit = async (dropped: Dropped, path: string): Promise<void> => {
    if (!isWanted(path) || found.length > MOST_FILES) return;
    const file = await fileOf(dropped);
    if (file) found.push([path, file]);
    else for await (const child of childrenOf(dropped)) await visit(child, `${path}/${child.name}`);
  };
  for (const top of tops) if (top) await visit(top, top.name);
  return found;
}

function fileOf(dropped: Dropped): Promise<File> | undefined {
  if ("kind" in dropped) return dropped.kind === "file" ? (dropped as FileSystemFileHandle).getFile() : undefined;
  if (!dropped.isFile) return undefined;
  return new Promise((resolve, reject) => (dropped as FileSystemFileEntry).file(resolve, reject));
}

async function* childrenOf(folder: Dropped): AsyncGenerator<Dropped> {
  if ("kind" in folder) return yield* (folder as FileSystemDirectoryHandle).values();
  const reader = (folder as FileSystemDirectoryEntry).createReader();
  const batch = (): Promise<FileSystemEntry[]> => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  for (let next = await batch(); next.length > 0; next = await batch()) yield* next;
}
