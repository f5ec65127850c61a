// Messages above the panes, and words for a screen reader alone.

import { byId, type Child, element, iconButton } from "./dom.ts";

const shown = new Map<string, HTMLElement>();

/** Replaces the earlier notice on the same topic. */
export function notify(topic: string, tone: "note" | "warning" | "error", text: string, ...actions: Child[]): void {
  if (tone === "warning" && shown.get(topic)?.querySelector("p")?.textContent === text) return;
  dismiss(topic);
  const notice = element("div", { className: `notice ${tone}` }, element("p", {}, text), ...actions);
  notice.append(iconButton("close", "Dismiss", () => notice.remove()));
  shown.set(topic, notice);
  byId("notices").append(notice);
}

export function dismiss(...topics: string[]): void {
  for (const topic of topics) {
    shown.get(topic)?.remove();
    shown.delete(topic);
  }
}

export function announce(text: string): void {
  const announcer = byId("announcer");
  announcer.append(element("p", {}, text.slice(0, 600)));
  if (announcer.children.length > 4) announcer.firstChild?.remove();
}
