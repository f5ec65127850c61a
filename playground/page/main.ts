// Starts the library, and puts the parts of the page together.

import { ConsolePane } from "./console/pane.ts";
import { offerSteps } from "./console/player.ts";
import { Transcripts } from "./console/transcripts.ts";
import { Desk } from "./desk/desk.ts";
import { showFunctions } from "./dialogs/functions.ts";
import { showHelp } from "./dialogs/help.ts";
import { showExamples, showLessons } from "./dialogs/open.ts";
import { showShare } from "./dialogs/share.ts";
import { byId, messageOf } from "./dom.ts";
import { Language } from "./engine/language.ts";
import { Library } from "./engine/library.ts";
import { Thread } from "./engine/thread.ts";
import { acceptFiles } from "./files/incoming.ts";
import { FilesPane } from "./files/pane.ts";
import { arrange } from "./layout.ts";
import { notify } from "./notices.ts";
import { unpacked } from "./packing.ts";
import { connectToolbar } from "./toolbar.ts";
import { Keeper } from "./work/keeper.ts";
import { Opener } from "./work/opener.ts";
import { SecretFinder } from "./work/secrets.ts";
import * as shipped from "./work/shipped.ts";

// scripts/bundle.ts fills these in.
declare const WORKER_SCRIPT: string;
declare const EXAMPLE_FOLDERS: shipped.ExampleFolder[];

async function start(): Promise<void> {
  arrange();
  const bytes = await unpacked("module");
  const module = await WebAssembly.compile(await bytes.arrayBuffer());
  const workerUrl = URL.createObjectURL(new Blob([WORKER_SCRIPT], { type: "text/javascript" }));
  const desk = new Desk(() => new Thread(workerUrl, module));
  const language = new Language(await Library.start(module));

  const [examples, lessons] = [shipped.examples(language, EXAMPLE_FOLDERS), shipped.lessons(language)];
  const finder = new SecretFinder(
    language,
    [...examples, ...lessons].map(({ work }) => work),
  );
  desk.log.answered.listen(({ text, outcome }) => outcome?.mayHoldSecret && finder.suspect(text));
  const keeper = new Keeper(desk, finder);
  const opener = new Opener(desk, keeper, [...examples, ...lessons]);

  const transcripts = new Transcripts(desk, opener, language);
  const files = new FilesPane(desk, language, (file) => transcripts.play(file, true));
  const openLesson = (number: number): boolean => {
    const lesson = lessons[number - 1];
    if (lesson) void opener.openShipped(lesson);
    return lesson !== undefined;
  };
  const console = new ConsolePane(desk, language, { reveal: (place) => files.reveal(place), openLesson });
  connectToolbar(desk);
  acceptFiles(desk, opener);
  offerSteps(desk, opener, lessons);

  byId("open").onclick = (): void => showExamples(opener, keeper, examples);
  byId("lessons").onclick = (): void => showLessons(opener, transcripts, lessons, desk.folder.files.length > 0);
  byId("functions").onclick = (): void => showFunctions(desk, language);
  byId("share").onclick = (): void => showShare(desk.work(), finder.find(desk.work()));
  byId("help").onclick = (): void => showHelp(language.catalogue.version);
  // On a touch screen, the focus would bring up a keyboard that nobody asked for.
  if (matchMedia("(pointer: fine)").matches) {
    desk.opened.listen(() => console.focus());
    // Enter then plays the next step, rather than pressing this button again.
    byId("present").addEventListener("click", () => console.focus());
  }
  await opener.followAddress();
}

start()
  .catch((error) => notify("start", "error", `The playground cannot start in this browser: ${messageOf(error)}`))
  .finally(() => document.documentElement.classList.remove("starting"));
