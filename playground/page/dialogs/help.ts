// The keys, and the licences of what the page is made of.

import { byId, element } from "../dom.ts";
import { unpacked } from "../packing.ts";
import { showDialog } from "./ask.ts";

export function showHelp(version: string): void {
  showDialog(`tfsh ${version}`, "medium", byId<HTMLTemplateElement>("help-text").content.cloneNode(true));
  byId("licences").onclick = async (): Promise<void> => {
    const text = await (await unpacked("licences")).text();
    showDialog("Licences", "wide", element("pre", { className: "licences", tabIndex: 0 }, text));
  };
}
