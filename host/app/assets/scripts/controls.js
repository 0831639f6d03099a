// Fields that follow a question's type, lists that grow as they are filled, and the keys of marking.

import { markField } from "./notices.js";
import { the } from "./requests.js";
import { save } from "./saving.js";

/** @type {(within: ParentNode) => HTMLInputElement[]} */
const fieldsIn = (within) =>
  /** @type {HTMLInputElement[]} */ ([...within.querySelectorAll("input, textarea, select")]);

/** Shows the fields of the question's type. The others keep their text, but are not sent. */
function followType() {
  const kind = /** @type {HTMLSelectElement | null} */ (document.querySelector(".editor #type"))?.value;
  if (!kind) return;
  for (const part of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-for]"))) {
    part.hidden = !part.dataset.for?.split(" ").includes(kind);
  }
  for (const field of fieldsIn(the(".editor"))) {
    field.disabled = field.closest("[hidden]") !== null;
    if (field.name === "right" && !field.disabled) field.type = kind === "choice" ? "radio" : "checkbox";
  }
}

/**
 * Adds an empty row once the last one has been typed in.
 * @param {Element} field
 */
function grow(field) {
  const row = field.closest("[data-grows]");
  if (!row || row.nextElementSibling?.matches("[data-grows]")) return;
  const next = /** @type {HTMLElement} */ (row.cloneNode(true));
  for (const copy of fieldsIn(next)) {
    copy.value = copy.name === "right" ? String(Number(copy.value) + 1) : "";
    copy.checked = false;
    copy.ariaLabel = copy.ariaLabel?.replace(/\d+$/, (number) => String(Number(number) + 1)) ?? null;
  }
  row.after(next);
}

/** Makes a screen that has just been put up ready, and returns the field to start at, if it has one. */
export function prepare() {
  followType();
  for (const problem of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".editor .problem"))) {
    markField(/** @type {HTMLFormElement} */ (problem.closest("form")), problem.dataset.field ?? "");
  }
  const unmarked = fieldsIn(document).find((field) => field.name === "mark" && field.value === "");
  return unmarked ?? /** @type {HTMLElement | null} */ (document.querySelector("main [autofocus]"));
}

addEventListener("input", ({ target }) => {
  const { form } = /** @type {HTMLInputElement} */ (target);
  if (!form?.matches("[data-saves]")) return;
  grow(/** @type {Element} */ (target));
  followType();
  save(form);
});

addEventListener("keydown", (event) => {
  const step = { Enter: event.shiftKey ? -1 : 1, ArrowDown: 1, ArrowUp: -1 }[event.key];
  const marks = fieldsIn(document).filter((field) => field.name === "mark");
  const at = marks.indexOf(/** @type {HTMLInputElement} */ (event.target));
  if (!step || at < 0 || event.isComposing) return;
  event.preventDefault();
  const next = marks[at + step];
  next?.select();
  next?.focus({ preventScroll: true });
  next?.form?.scrollIntoView({ block: "nearest" });
  if (!next && step > 0) the("[rel=next], .row.end .button").focus();
});
