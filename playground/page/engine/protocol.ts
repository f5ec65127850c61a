// The requests that src/playground answers, and their answers.

export type Use = "var-file" | "mock" | "state" | "plan-file" | "schema";

export type Content = { path: string; text: string } | { path: string; base64: string };

export interface Setup {
  files: Content[];
  /** The folder of the root module. */
  root: string;
  /** The program's flags, without their dash, and each with its value: for a switch, "true" or "false". */
  flags: [string, string][];
  environment?: [string, string][];
  /** What `~` stands for. Without it, a path that starts so is an error. */
  home?: string;
}

export interface Place {
  path: string;
  /** The line, from 1, and the column in UTF-16 units, from 0. */
  from: [number, number];
  to: [number, number];
}

export interface Problem {
  severity: "error" | "warning";
  /** As docs/errors.md lists it. */
  code: string;
  summary: string;
  /** Its notes and its hint. */
  details: string[];
  /** As the terminal prints it. */
  report: string;
  place: Place | null;
}

export interface Answer {
  text: string;
  isCode: boolean;
  /** How many bytes of a very long answer are not in `text`. */
  omitted: number;
}

export interface Outcome {
  warnings: Problem[];
  answers: Answer[];
  errors: Problem[];
  isExpression: boolean;
  /** The type of an expression's value. */
  type: string | null;
  mayHoldSecret: boolean;
  quits: boolean;
  /** The files that `:save` wrote. */
  created: { path: string; text: string }[];
  scope: string;
  isPlanning: boolean;
}

export interface DeclaredValue {
  line: number;
  name: string;
  text: string;
  type: string;
  /** The expression that gives it at the prompt, if one does. */
  question: string | null;
}

export interface Values {
  /** The module instance that they belong to, or "" for the root. */
  instance: string;
  values: DeclaredValue[];
}

export interface Completions {
  /** How many UTF-16 units before the cursor a candidate replaces. */
  typed: number;
  candidates: { label: string; text: string }[];
}

export interface FunctionEntry {
  name: string;
  family: string;
  signature: string;
  summary: string;
  example: string;
  answer: string;
  isExtension: boolean;
}

export interface Catalogue {
  version: string;
  functions: FunctionEntry[];
  /** The files that the functions' examples read. */
  samples: [string, string][];
  lessons: string[];
}

export type Role = "text" | "constant" | "comment" | "called" | "keyword" | "placeholder";

/** A role, and where it starts and ends in UTF-16 units. */
export type Stretch = [Role, number, number];

export interface Clues {
  /** Why the text is a secret by itself. */
  reason: string | null;
  sensitiveVariables: string[];
  /** The names that it sets to something spelled out. */
  assigned: string[];
}

/** These only read text, and so are quick enough for the page's own thread. */
export interface TextCalls {
  catalogue: [Record<string, never>, Catalogue];
  colour: [{ text: string; isAnswer: boolean }, Stretch[]];
  split: [{ text: string }, { entries: string[]; isComplete: boolean }];
  signature: [{ before: string }, string | null];
  clues: [{ text: string }, Clues];
  /** Narration comes back as entries that are comments. */
  readTranscript: [{ name: string; text: string }, string[]];
}

export interface SessionCalls {
  /** Of `entries`, the declarations count. */
  open: [{ setup: Setup; entries: string[] }, { faults: Problem[]; unclaimed: Problem[] }];
  write: [{ path: string; text: string }, null];
  run: [{ text: string }, Outcome];
  /** Runs an entry over other files. */
  apart: [{ setup: Setup; text: string }, Outcome];
  /** Runs a command that changes nothing, as things stood between the earlier entries and the later. */
  lookBack: [{ earlier: string[]; later: string[]; text: string }, Outcome];
  /** Null while the files cannot be read. */
  values: [{ path: string }, Values | null];
  problems: [Record<string, never>, Problem[]];
  complete: [{ before: string; after: string; inFile: boolean }, Completions];
  /** Fills in the answers of a transcript. */
  transcribe: [{ text: string }, string];
}

export type Calls = TextCalls & SessionCalls;
export type Arguments<Name extends keyof Calls> = Calls[Name][0];
export type Result<Name extends keyof Calls> = Calls[Name][1];
