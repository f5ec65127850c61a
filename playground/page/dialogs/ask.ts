// Dialogs: their frame, and the two that only ask a question.

import { button, type Child, element, iconButton } from "../dom.ts";

/** The dialog leaves the page when it is closed. */
export function showDialog(title: string, className: string, ...content: Child[]): HTMLDialogElement {
  const close = iconButton("close", "Close", () => dialog.close());
  const heading = element("div", { className: "heading" }, element("h2", {}, title), close);
  const dialog: HTMLDialogElement = element("dialog", { className, ariaLabel: title }, heading, ...content);
  dialog.addEventListener("close", () => dialog.remove());
  dialog.setAttribute("closedby", "any");
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function ask(title: string, text: string, verb: string): Promise<boolean> {
  const cancel = Object.assign(
    button("Cancel", () => dialog.close()),
    { autofocus: true },
  );
  const buttons = element(
    "div",
    { className: "buttons" },
    cancel,
    button(verb, () => dialog.close("yes"), "primary"),
  );
  const dialog: HTMLDialogElement = showDialog(title, "small", element("p", {}, text), buttons);
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes")));
}

/** Asks for a path until `faultOf` finds none in it, or the user gives up. */
export function askForPath(
  title: string,
  verb: string,
  value: string,
  faultOf: (path: string) => string | undefined,
): Promise<string | undefined> {
  const placeholder = "outputs.tf, prod.tfvars, modules/app/main.tf";
  const input = element("input", { value, placeholder, autofocus: true, spellcheck: false, autocapitalize: "off" });
  const fault = element("p", { className: "error", role: "alert" });
  const onsubmit = (event: Event): void => {
    event.preventDefault();
    fault.textContent = faultOf(input.value.trim()) ?? "";
    if (!fault.textContent) dialog.close(input.value.trim());
  };
  const [cancel, accept] = [button("Cancel", () => dialog.close()), element("button", { className: "primary" }, verb)];
  const label = element("label", { className: "field" }, "Path, with / between folders", input);
  const form = element("form", { onsubmit }, label, fault, element("div", { className: "buttons" }, cancel, accept));
  const dialog: HTMLDialogElement = showDialog(title, "small", form);
  input.select();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue || undefined)));
}
