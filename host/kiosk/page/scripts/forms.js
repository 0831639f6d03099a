// Forms that say why they were refused, and dialogs made of them.

import { say } from "./display.js";
import { button, field, h, notice } from "./dom.js";
import { Refusal } from "./engine.js";
import { keepWordsWhole } from "./fit.js";
import { raiseGuard } from "./guard.js";

/** @import { Child } from "./dom.js" */
/**
 * A dialog closes with the proctor's screen. One that "lapses" closes with any screen, and one that "stays" with none.
 * @typedef {"lapses" | "stays"} Life
 */

/**
 * A form that is submitted once at a time. A refusal appears above its last child.
 * @param {() => unknown} submit
 * @param {Child[]} children
 */
export function form(submit, ...children) {
  const complaint = h("div", { role: "alert" });
  const element = h("form", { class: "stack" }, ...children.slice(0, -1), complaint, children.at(-1));
  element.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (element.hasAttribute("aria-busy")) return;
    element.setAttribute("aria-busy", "true");
    complaint.replaceChildren();
    try {
      await submit();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      complaint.append(refusalNotice(error));
      // Typing must not replace the first gap, which may be right.
      /** @type {HTMLInputElement | null} */ (element.querySelector("input:not(.part)"))?.select();
      keepWordsWhole();
      complaint.scrollIntoView({ block: "nearest" });
      element.querySelector("[aria-invalid]:focus")?.scrollIntoView({ block: "nearest" });
    } finally {
      element.removeAttribute("aria-busy");
    }
  });
  return element;
}

/** @param {Refusal} refused */
function refusalNotice({ cause, message }) {
  return notice("serious", cause ? say(cause) : message);
}

/**
 * Says why a button outside any form did nothing.
 * @param {Refusal} refused
 */
export function showRefusal(refused) {
  tell(say("notDone"), refusalNotice(refused));
}

/**
 * A dialog that can only be closed.
 * @param {string} title
 * @param {Child[]} children
 */
export function tell(title, ...children) {
  const { dialog, show } = openDialog();
  show(
    title,
    ...children,
    button(say("close"), () => dialog.close(), "primary"),
  );
}

/** @param {import("./display.js").Phrase} phrase */
export function refusal(phrase) {
  return new Refusal({ cause: null, message: say(phrase) });
}

/**
 * @param {string} label
 * @param {string} kind
 */
export function submitButton(label, kind = "primary") {
  return h("button", { type: "submit", class: kind }, label);
}

/**
 * Shows a dialog, which leaves nothing behind when it closes.
 * @param {Life} [life]
 */
export function openDialog(life) {
  const id = `dialog-${document.querySelectorAll("dialog").length}`;
  const dialog = h("dialog", { "aria-labelledby": id, class: life });
  dialog.addEventListener("close", () => {
    dialog.remove();
    raiseGuard();
  });
  document.body.append(dialog);
  /** @type {(title: string, ...children: Child[]) => void} */
  const show = (title, ...children) => {
    const heading = h("h2", { id, tabindex: -1 }, title);
    dialog.replaceChildren(h("div", { class: "stack" }, heading, ...children));
    (dialog.querySelector(".field input") ?? heading).setAttribute("autofocus", "");
    if (!dialog.open) dialog.showModal();
    keepWordsWhole();
    raiseGuard();
  };
  return { dialog, show };
}

export function closeDialogs(selector = "*") {
  for (const dialog of document.querySelectorAll("dialog")) if (dialog.matches(selector)) dialog.close();
}

/**
 * Asks in a dialog, and says whether `submit` was carried out.
 * @param {{ title: string, yes: string, no?: string, kind?: string, life?: Life, submit?: () => unknown }} question
 * @param {Child[]} children
 * @returns {Promise<boolean>}
 */
export function ask({ title, yes, no = say("cancel"), kind, life, submit }, ...children) {
  const { dialog, show } = openDialog(life);
  const buttons = h(
    "div",
    { class: "row end" },
    button(no, () => dialog.close()),
    submitButton(yes, kind),
  );
  const agree = async () => {
    await submit?.();
    dialog.close("yes");
  };
  show(title, form(agree, ...children, buttons));
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes")));
}

/**
 * A box for the passphrase, which `take` empties.
 * @param {import("./display.js").Phrase} label
 */
export function passphraseField(label = "passphrase") {
  // A browser that took this for a password would offer to save it, and then fill it in for examinees.
  const attributes = { type: "password", autocomplete: "one-time-code", required: true, "data-focus": true };
  const { input, box } = field("passphrase", say(label), attributes);
  // Input methods for Japanese are switched off in a hidden field.
  const toggle = button(say("showPassphrase"), () => {
    input.type = input.type === "password" ? "text" : "password";
    toggle.textContent = say(input.type === "password" ? "showPassphrase" : "hidePassphrase");
    input.focus();
  });
  box.append(h("div", { class: "with-button" }, input, toggle));
  const take = async () => {
    const passphrase = input.value;
    input.value = "";
    // Stretching blocks the page for a moment; this lets it look busy first.
    await new Promise((resolve) => setTimeout(resolve, 30));
    return passphrase;
  };
  return { box, take };
}

/**
 * @param {string} label
 * @param {import("./dom.js").Attributes & { hint?: string }} options
 */
export function minutesField(label, options) {
  return field("minutes", label, { type: "number", dir: "ltr", inputmode: "numeric", min: 0, max: 1440, ...options });
}
