// How the page holds its script, its module and their licences: zlib, in base 85.
// Base 64 would make the page 175 kB larger, and the usual alphabets have `<`, which could end an element.

import { inflate } from "./bytes.ts";

export type Packed = "script" | "module" | "licences";

/** The digits are the characters from `(` on, with `~` in the place of `<`. */
const ZERO = "(".charCodeAt(0);

export function toBase85(bytes: Uint8Array): string {
  const padded = new Uint8Array(Math.ceil(bytes.length / 4) * 4);
  padded.set(bytes);
  const [words, digits] = [new DataView(padded.buffer), new Uint8Array((padded.length / 4) * 5)];
  for (let at = 0; at < digits.length; at++) {
    digits[at] = ZERO + (Math.floor(words.getUint32(Math.floor(at / 5) * 4) / 85 ** (4 - (at % 5))) % 85);
  }
  return new TextDecoder()
    .decode(digits.subarray(0, digits.length - (padded.length - bytes.length)))
    .replaceAll("<", "~");
}

export function fromBase85(text: string): Uint8Array<ArrayBuffer> {
  const missing = (5 - (text.length % 5)) % 5;
  const digits = text.replaceAll("~", "<") + String.fromCharCode(ZERO + 84).repeat(missing);
  const words = new DataView(new ArrayBuffer((digits.length / 5) * 4));
  for (let start = 0; start < digits.length; start += 5) {
    let word = 0;
    for (let at = start; at < start + 5; at++) word = word * 85 + digits.charCodeAt(at) - ZERO;
    words.setUint32((start / 5) * 4, word);
  }
  return new Uint8Array(words.buffer, 0, words.byteLength - missing);
}

export function unpacked(name: Packed): Promise<Blob> {
  return inflate(fromBase85(document.getElementById(`packed-${name}`)?.textContent ?? ""));
}
