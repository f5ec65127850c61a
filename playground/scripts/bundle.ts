// Puts the module, the scripts, the styles and the examples into one file: `tsx scripts/bundle.ts MODULE.wasm`.

import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join, sep } from "node:path";
import { deflateSync } from "node:zlib";
import { buildSync } from "esbuild";
import { type Packed, toBase85 } from "../page/packing.ts";
import type { ExampleFolder } from "../page/work/shipped.ts";
import { licences } from "./licences.ts";

const TRANSCRIPT = "console.txt";
const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><rect width="32" height="32" rx="7" fill="#086b62"/>
<path d="M8 10l6 6-6 6M17 23h8" fill="none" stroke="#fff" stroke-width="3" stroke-linecap="round"/></svg>`;

function bundle(entry: string, define: Record<string, string> = {}): string {
  const target = ["chrome123", "firefox128", "safari17.5"];
  const built = buildSync({ entryPoints: [entry], bundle: true, minify: true, write: false, target, define });
  return built.outputFiles.map(({ text }) => text).join("");
}

/** Folders are named `1-name`, which gives their order. */
function example(folder: string): ExampleFolder {
  const inside = (path: string): string => join("examples", folder, path);
  const paths = readdirSync(inside("."), { recursive: true, encoding: "utf8" }).sort();
  const files = paths
    .filter((path) => path !== TRANSCRIPT && statSync(inside(path)).isFile())
    .map((path) => ({ path: path.replaceAll(sep, "/"), text: readFileSync(inside(path), "utf8") }));
  return { name: folder.replace(/^\d+-/, ""), transcript: readFileSync(inside(TRANSCRIPT), "utf8"), files };
}

function packed(name: Packed, content: string | Buffer): string {
  const text = toBase85(deflateSync(content, { level: 9 }));
  return `<script id="packed-${name}" type="application/octet-stream">${text}</script>`;
}

const hashOf = (code: string): string => `'sha256-${createHash("sha256").update(code).digest("base64")}'`;

const loader = bundle("page/loader.ts");
const script = bundle("page/main.ts", {
  WORKER_SCRIPT: JSON.stringify(bundle("page/engine/worker.ts")),
  EXAMPLE_FOLDERS: JSON.stringify(readdirSync("examples").sort().map(example)),
});
// With this policy the browser itself refuses any request, and any script but these.
const policy = [
  "default-src 'none'",
  `script-src ${hashOf(loader)} ${hashOf(script)} 'wasm-unsafe-eval'`,
  "worker-src blob:",
  "style-src 'unsafe-inline'",
  "img-src data:",
  "base-uri 'none'",
  "form-action 'none'",
];
const head = [
  `<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}" />`,
  `<link rel="icon" href="data:image/svg+xml,${encodeURIComponent(ICON)}" />`,
  `<style>${bundle("page/styles/index.css")}</style>`,
];
const scripts = [
  packed("script", script),
  packed("module", readFileSync(process.argv[2] ?? "")),
  packed("licences", licences()),
  `<script>${loader}</script>`,
];
const page = readFileSync("page/index.html", "utf8")
  .replace("<!-- head -->", () => head.join("\n"))
  .replace("<!-- scripts -->", () => scripts.join("\n"));

mkdirSync("dist", { recursive: true });
writeFileSync("dist/index.html", page);
console.log(`dist/index.html: ${Buffer.byteLength(page).toLocaleString("en")} bytes`);
