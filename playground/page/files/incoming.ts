// Files and folders from the user's disk, dropped on the page or picked.

import type { Desk } from "../desk/desk.ts";
import { ask } from "../dialogs/ask.ts";
import { byId, messageOf, plural } from "../dom.ts";
import { dismiss, notify } from "../notices.ts";
import type { Opener } from "../work/opener.ts";
import { comparePaths, folderOf, isConfiguration, pathFault } from "../work/paths.ts";
import { MOST_BYTES, MOST_FILES, newWork, type Work, type WorkFile } from "../work/work.ts";
import { droppedFiles, type Incoming, isWanted } from "./dropped.ts";

export function acceptFiles(desk: Desk, opener: Opener): void {
  const take = (incoming: Promise<Incoming[]>): Promise<void> =>
    incoming
      .then((files) => receive(files, desk, opener))
      .catch((error) => notify("files", "error", `Nothing was opened: ${messageOf(error)}`));

  for (const input of ["pick-files", "pick-folder"].map(byId<HTMLInputElement>)) {
    input.onchange = (): void => {
      const files = [...(input.files ?? [])].map((file): Incoming => [file.webkitRelativePath || file.name, file]);
      input.value = "";
      void take(Promise.resolve(files.filter(([path]) => isWanted(path))));
    };
  }
  byId("add-files").onclick = (): void => byId("pick-files").click();

  const holdsFiles = (event: DragEvent): boolean => event.dataTransfer?.types.includes("Files") ?? false;
  addEventListener("dragover", (event) => {
    if (!holdsFiles(event)) return;
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  addEventListener("dragleave", (event) => event.relatedTarget || document.body.classList.remove("dropping"));
  addEventListener("drop", (event) => {
    if (!holdsFiles(event)) return;
    event.preventDefault();
    document.body.classList.remove("dropping");
    if (event.dataTransfer) void take(droppedFiles(event.dataTransfer));
  });
}

/** One folder becomes new work. Anything else joins the work in hand. */
async function receive(incoming: Incoming[], desk: Desk, opener: Opener): Promise<void> {
  const top = incoming[0]?.[0].split("/")[0] ?? "";
  const isFolder = incoming.every(([path]) => path.startsWith(`${top}/`));
  const present = isFolder ? [] : desk.folder.files;
  const inside = incoming.map(([path, file]): Incoming => [isFolder ? path.slice(top.length + 1) : path, file]);
  const { files, skipped } = await read(inside, present);
  dismiss("files");
  if (isFolder && files.length > 0) await opener.openNew(newWork({ title: top, files, ...startOf(files) }));
  else {
    const taken = files.map(({ path }) => path).filter((path) => desk.folder.file(path));
    if (taken.length > 0 && !(await ask(`Replace ${plural(taken.length, "file")}?`, listed(taken), "Replace"))) return;
    desk.folder.add(files);
  }
  if (skipped.length > 0) notify("files", "note", `Left out: ${listed(skipped)}.`);
  else if (files.length === 0) notify("files", "note", "There are no files in that.");
}

async function read(incoming: Incoming[], present: WorkFile[]): Promise<{ files: WorkFile[]; skipped: string[] }> {
  if (incoming.length + present.length > MOST_FILES)
    throw new Error(`the playground holds at most ${MOST_FILES} files.`);
  const [files, skipped]: [WorkFile[], string[]] = [[], []];
  const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
  const paths = present.map(({ path }) => path);
  let room = MOST_BYTES - present.reduce((sum, { text }) => sum + text.length, 0);
  // The smallest first, so that one large file does not crowd out the configuration.
  for (const [path, file] of incoming.toSorted(([, left], [, right]) => left.size - right.size)) {
    const others = paths.filter((other) => other !== path);
    if (pathFault(path, others)) skipped.push(`${path} (its name cannot be used)`);
    else if (file.size > room) skipped.push(`${path} (past the limit of ${MOST_BYTES >> 20} MiB in all)`);
    else {
      const bytes = await file.arrayBuffer();
      try {
        files.push({ path, text: decoder.decode(bytes) });
        room -= file.size;
      } catch {
        const isPlan = /plan/.test(path) && new Uint8Array(bytes)[0] === "P".charCodeAt(0);
        skipped.push(`${path} (${isPlan ? "convert a plan with terraform show -json" : "not UTF-8 text"})`);
      }
    }
  }
  return { files, skipped };
}

/** The first folder with a configuration, the file in it to show, and whether it is OpenTofu's. */
function startOf(files: WorkFile[]): Pick<Work, "root" | "open" | "tofu"> {
  const paths = files.map(({ path }) => path).sort(comparePaths);
  const first = paths.find(isConfiguration);
  const root = folderOf(first ?? "");
  const main = root ? `${root}/main.tf` : "main.tf";
  const isTofu = ({ path, text }: WorkFile): boolean =>
    /\.tofu(\.json)?$/.test(path) || (path.endsWith(".terraform.lock.hcl") && text.includes("tofu init"));
  const tofu = files.some((file) => folderOf(file.path) === root && isTofu(file));
  return { root, open: paths.includes(main) ? main : (first ?? paths[0] ?? ""), tofu };
}

function listed(names: string[]): string {
  return names.slice(0, 5).join(", ") + (names.length > 5 ? ` and ${names.length - 5} more` : "");
}
