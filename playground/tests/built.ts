// The page that `build` has written, and the module inside it.

import { readFileSync } from "node:fs";
import { inflateSync } from "node:zlib";
import { Library } from "../page/engine/library.ts";
import { fromBase85 } from "../page/packing.ts";

export const PAGE = new URL("../dist/index.html", import.meta.url);

const packed = /<script id="packed-module"[^>]*>([^<]+)/.exec(readFileSync(PAGE, "utf8"))?.[1] ?? "";

export async function startLibrary(): Promise<Library> {
  return Library.start(await WebAssembly.compile(inflateSync(fromBase85(packed))));
}
