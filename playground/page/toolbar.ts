// The title, the switches and the Stop button, which follow the desk.

import type { Desk } from "./desk/desk.ts";
import { byId } from "./dom.ts";
import { showFiles, showPane } from "./layout.ts";

/** Work that ends sooner needs no Stop button. */
const NOTICEABLE = 300;

export function connectToolbar(desk: Desk): void {
  const title = byId<HTMLInputElement>("title");
  const plan = byId<HTMLInputElement>("plan");
  const tofu = byId<HTMLInputElement>("tofu");
  const showTitle = (): void => {
    title.value = desk.title;
    document.title = `${desk.title} · tfsh playground`;
  };
  title.onchange = (): void => {
    desk.rename(title.value.trim() || "Untitled");
    showTitle();
  };
  plan.onchange = (): void => desk.setPlanning(plan.checked);
  tofu.onchange = (): void => desk.setTofu(tofu.checked);
  desk.log.changed.listen(() => {
    [plan.checked, tofu.checked] = [desk.isPlanning, desk.isTofu];
  });
  desk.opened.listen(() => {
    showTitle();
    showFiles(desk.folder.files.length > 0);
    showPane(desk.folder.files.length > 0 && desk.log.upcoming.length === 0 ? "files" : "console");
  });
  desk.folder.changed.listen((isTyping) => isTyping || showFiles(true));

  const stop = byId("stop");
  let timer: ReturnType<typeof setTimeout> | undefined;
  stop.onclick = (): void => desk.engine.stop();
  desk.engine.busyChanged.listen((isBusy) => {
    clearTimeout(timer);
    stop.hidden = true;
    if (isBusy) timer = setTimeout(() => stop.removeAttribute("hidden"), NOTICEABLE);
  });
}
