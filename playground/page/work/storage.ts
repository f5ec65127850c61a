// Pieces of work in the browser's storage, each under a key of its own.

import { readWork, type Work, writeWork } from "./work.ts";

const PREFIX = "tfsh.work.";

export interface Stored {
  id: string;
  /** In milliseconds since 1970. */
  saved: number;
  /** The user has agreed that its secrets are stored. */
  keepsSecrets: boolean;
  work: Work;
}

export function keyOf(id: string): string {
  return PREFIX + id;
}

/** The newest first. What cannot be read is counted, and left as it is for a page that can. */
export function allStored(): { readable: Stored[]; unreadable: number } {
  const keys = orNothing(() => Object.keys(localStorage).filter((key) => key.startsWith(PREFIX))) ?? [];
  const readable = keys.flatMap((key) => orNothing(() => read(key)) ?? []);
  return { readable: readable.sort((a, b) => b.saved - a.saved), unreadable: keys.length - readable.length };
}

function read(key: string): Stored {
  const parsed = JSON.parse(localStorage.getItem(key) ?? "");
  const [saved, keepsSecrets] = [Number(parsed.saved) || 0, parsed.keepsSecrets === true];
  return { id: key.slice(PREFIX.length), saved, keepsSecrets, work: readWork(parsed) };
}

/** Throws if the storage is full or switched off. */
export function store({ id, work, ...more }: Stored): void {
  localStorage.setItem(keyOf(id), writeWork(work, more));
}

export function discard(id: string): void {
  localStorage.removeItem(keyOf(id));
}

export function preference(name: string): string | undefined {
  return orNothing(() => localStorage.getItem(`tfsh.${name}`)) ?? undefined;
}

export function prefer(name: string, value: string): void {
  orNothing(() => localStorage.setItem(`tfsh.${name}`, value));
}

/** A browser may refuse a page its storage altogether. */
function orNothing<Found>(attempt: () => Found): Found | undefined {
  try {
    return attempt();
  } catch {
    return undefined;
  }
}
