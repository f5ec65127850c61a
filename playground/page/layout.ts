// Which panes show and how wide, the size of type, and light or dark.

import { byId } from "./dom.ts";
import { prefer, preference } from "./work/storage.ts";

const page = document.documentElement;

/** On a phone only one pane shows. On a wider screen the console always does. */
export function showPane(pane: "files" | "console"): void {
  page.dataset.pane = pane;
  for (const name of ["files", "console"]) byId(`show-${name}`).ariaPressed = String(name === pane);
  if (pane === "files") showFiles(true);
}

export function showFiles(isShown: boolean): void {
  page.classList.toggle("console-only", !isShown);
  byId("toggle-files").ariaPressed = String(isShown);
}

export function arrange(): void {
  byId("show-files").onclick = (): void => showPane("files");
  byId("show-console").onclick = (): void => showPane("console");
  byId("toggle-files").onclick = (): void => showFiles(page.classList.contains("console-only"));
  byId("present").onclick = (): void => {
    byId("present").ariaPressed = String(page.classList.toggle("presenting"));
  };
  page.style.colorScheme = preference("theme") ?? "";
  byId("theme").onclick = (): void => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const chosen = (page.style.colorScheme || system) === "dark" ? "light" : "dark";
    page.style.colorScheme = chosen === system ? "" : chosen;
    prefer("theme", page.style.colorScheme);
  };
  makeMovable(byId("divider"));
}

function makeMovable(divider: HTMLElement): void {
  const moveTo = (percent: number): void => {
    divider.ariaValueNow = String(Math.round(Math.min(Math.max(percent, 25), 75)));
    page.style.setProperty("--split", `${divider.ariaValueNow}%`);
  };
  divider.onpointerdown = (event): void => {
    event.preventDefault();
    divider.setPointerCapture(event.pointerId);
  };
  divider.onpointermove = ({ pointerId, clientX }): void => {
    if (divider.hasPointerCapture(pointerId)) moveTo((100 * clientX) / innerWidth);
  };
  divider.onkeydown = ({ key }): void => {
    if (key === "ArrowLeft" || key === "ArrowRight")
      moveTo(Number(divider.ariaValueNow) + (key === "ArrowLeft" ? -5 : 5));
  };
}
