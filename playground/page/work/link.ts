// Work in the fragment of a link, which a browser sends to no server.

import { fromBase64, inflate, toBase64 } from "../bytes.ts";
import { MOST_BYTES, readWork, type Work, writeWork } from "./work.ts";

/** Chromium opens no address over 2 MiB, and Firefox none over 1 MiB. */
export const LONGEST_LINK = 1_000_000;

export async function toFragment(work: Work): Promise<string> {
  const packed = new Blob([writeWork(work)]).stream().pipeThrough(new CompressionStream("deflate"));
  const base64 = toBase64(new Uint8Array(await new Response(packed).arrayBuffer()));
  return `#work=${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/** Takes what follows `work=`. Throws an error whose message says what is wrong. */
export async function fromPayload(payload: string): Promise<Work> {
  let parsed: unknown;
  try {
    const packed = fromBase64(payload.replaceAll("-", "+").replaceAll("_", "/"));
    parsed = JSON.parse(await (await inflate(packed, MOST_BYTES)).text());
  } catch (error) {
    if (error instanceof RangeError) throw new Error(`it passes the playground's limit of ${MOST_BYTES >> 20} MiB`);
    throw new Error("it is damaged, or was cut short when it was copied");
  }
  return readWork(parsed);
}
