// Makes a link. No secret goes into it unless the user says so.

import { button, element, plural } from "../dom.ts";
import { LONGEST_LINK, toFragment } from "../work/link.ts";
import { type Secret, withoutSecrets } from "../work/secrets.ts";
import type { Work } from "../work/work.ts";
import { showDialog } from "./ask.ts";

/** Chat and mail programs may cut a longer link. */
const LONGEST_SAFE_LINK = 8000;

export function showShare(work: Work, secrets: Secret[]): void {
  const link = element("input", { readOnly: true, ariaLabel: "Link", onfocus: () => link.select() });
  const status = element("p", { className: "faint", role: "status" });
  let requests = 0;
  const render = async (): Promise<void> => {
    const request = ++requests;
    [link.value, status.textContent] = ["", ""];
    const shared = withSecrets.checked ? work : withoutSecrets(work, secrets);
    const steps = { entries: [], upcoming: [...shared.entries, ...shared.upcoming] };
    const address =
      location.href.split("#")[0] + (await toFragment(asLesson.checked ? { ...shared, ...steps } : shared));
    if (request !== requests) return;
    copy.disabled = address.length > LONGEST_LINK;
    link.value = copy.disabled ? "" : address;
    status.textContent = `${plural(address.length, "character")}. ${caution(address)}`;
  };
  const withSecrets = element("input", { type: "checkbox", onchange: render });
  const asLesson = element("input", { type: "checkbox", onchange: render });
  const copyLink = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(link.value);
      status.textContent = "Copied.";
    } catch {
      link.focus();
      status.textContent = "The browser lets only you copy it. It is selected.";
    }
  };
  const copy = Object.assign(button("Copy link", copyLink, "primary"), { autofocus: true });
  const warning = element(
    "div",
    { className: "caution" },
    element("p", {}, "Anyone who has a link can read all that is in it, so these are left out:"),
    element("ul", {}, ...secrets.map(({ description }) => element("li", {}, description))),
    element("label", {}, withSecrets, "Put them in the link anyway"),
  );
  showDialog(
    "Share",
    "medium",
    element("p", {}, "The link itself holds the files and the entries. Nothing goes to a server."),
    secrets.length > 0 && warning,
    element("label", {}, asLesson, "Play the entries step by step, as a lesson"),
    element("div", { className: "joined" }, link, copy),
    status,
  );
  void render();
}

function caution(address: string): string {
  if (address.length > LONGEST_LINK) return "That is more than browsers open. Remove some files.";
  if (address.startsWith("file:")) return "It leads to this file on your disk. For others, put the page on a web host.";
  return address.length > LONGEST_SAFE_LINK ? "Some chat and mail programs cut a link this long." : "";
}
