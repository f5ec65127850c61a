// The thread that evaluates. Its first message is the compiled module, and each later one a call.

import { Library, Refusal } from "./library.ts";
import type { Arguments, SessionCalls } from "./protocol.ts";

export type Call = [keyof SessionCalls, Arguments<keyof SessionCalls>];
export type Response = { result: unknown } | { refusal: string } | { crash: string };

let library: Promise<Library>;

async function respond([name, given]: Call): Promise<Response> {
  try {
    return { result: (await library).call(name, given) };
  } catch (error) {
    if (error instanceof Refusal) return { refusal: error.message };
    if (error instanceof RangeError) return { crash: "This nests more deeply than the browser allows." };
    return { crash: `The evaluation failed, most likely for lack of memory (${error}).` };
  }
}

self.onmessage = async ({ data }: MessageEvent<WebAssembly.Module | Call>): Promise<void> => {
  if (data instanceof WebAssembly.Module) library = Library.start(data);
  else self.postMessage(await respond(data));
};
