// Saves a form at each change. One request is under way at a time, and the next carries whatever was typed meanwhile.

import { complain, element } from "./notices.js";
import { pause, phrase, post, the } from "./requests.js";

/** @import { Done } from "./requests.js" */

const RETRY_MILLISECONDS = 2000;

/** @type {Set<HTMLFormElement>} The forms that hold something which is not on the disk. */
const unsaved = new Set();
/** @type {Set<HTMLFormElement>} Those that have changed since they were last sent. */
const waiting = new Set();
let saving = Promise.resolve();

/** Waits for every save, and says whether the screen's forms are all on the disk. */
export async function isAllSaved() {
  await saving;
  return !hasUnsaved();
}

function hasUnsaved() {
  const pending = [...document.querySelectorAll("[data-pending] textarea")];
  const isTyped = pending.some((box) => /** @type {HTMLTextAreaElement} */ (box).value.trim() !== "");
  return isTyped || [...unsaved].some((form) => form.isConnected);
}

/**
 * @param {HTMLFormElement} form
 * @param {Done} done
 */
function takeUp(form, { set = {}, parts = {} }) {
  for (const [name, value] of Object.entries(set)) {
    /** @type {HTMLInputElement} */ (the(`[name="${name}"]`, form)).value = value;
  }
  for (const [id, html] of Object.entries(parts)) {
    document.getElementById(id)?.replaceChildren(document.createRange().createContextualFragment(html));
  }
}

/** @param {HTMLFormElement} form */
function choices(form) {
  const theirs = element("a", { className: "button", textContent: phrase("theirs"), href: location.href });
  theirs.addEventListener("click", () => unsaved.delete(form));
  const mine = element("button", { type: "button", textContent: phrase("mine"), onclick: () => save(form, true) });
  return [element("div", { className: "row" }, theirs, mine)];
}

/**
 * @param {HTMLFormElement} form
 * @param {boolean} isMine
 */
async function send(form, isMine) {
  if (!waiting.delete(form)) return;
  const body = new FormData(form);
  if (isMine) body.set("mine", "yes");
  const choosers = /** @type {HTMLInputElement[]} */ ([...form.querySelectorAll("[type=file]")]);
  for (const chooser of choosers) chooser.value = "";
  const done = await post(form.getAttribute("action") ?? "", body);
  takeUp(form, done);
  complain(done.refused ?? done.problem, form, done.refused?.is_conflict ? choices(form) : []);
  if (!done.refused && !waiting.has(form)) unsaved.delete(form);
  the("#saved").textContent = phrase(done.refused ? "unsaved" : "saved");
  // Excel may let go of the file.
  if (done.refused && !done.refused.is_conflict && !done.refused.field && ![...body.values()].some(isFile)) {
    void pause(RETRY_MILLISECONDS).then(() => unsaved.has(form) && form.isConnected && save(form));
  }
}

/** @type {(value: FormDataEntryValue) => boolean} */
const isFile = (value) => value instanceof File && value.name !== "";

/**
 * @param {HTMLFormElement} form
 * @param {boolean} isMine Whether to save it even though it was changed elsewhere.
 */
export function save(form, isMine = false) {
  unsaved.add(form);
  waiting.add(form);
  saving = saving.then(() => send(form, isMine));
}

addEventListener("beforeunload", (event) => hasUnsaved() && event.preventDefault());
