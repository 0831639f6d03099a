// One question, real or for practice.

import { say } from "./display.js";
import { choice, field, h, icon } from "./dom.js";
import { form, submitButton } from "./forms.js";

/** @import { Answer, Wording } from "./engine.js" */

const LETTERS = "ABCDEFGHIJ";

/**
 * @param {Wording} wording
 * @param {{ heading: string, aside: string, progress?: number, language?: string, note?: HTMLElement }} frame
 * @param {(answer: Answer) => unknown} answer
 */
export function questionCard(wording, { language, note, ...frame }, answer) {
  const written = { lang: language || undefined, dir: "auto" };
  const reply = wording.input === "choice" ? optionList(wording.options, written) : typedReply(wording, written);
  const confirm = submitButton(say("next"));
  confirm.append(icon("next"));
  const body = form(
    () => {
      const given = reply.read();
      return given && answer(given);
    },
    ...questionWording(wording, written),
    reply.element,
    h(
      "div",
      { class: "row" },
      wording.input === "choice" && h("p", { class: "muted small" }, say("chooseOne")),
      confirm,
    ),
  );
  const update = () => (confirm.disabled = !reply.read());
  body.addEventListener("input", update);
  update();

  return h("div", { class: "card question" }, questionHeading(frame), note, body);
}

/** @param {{ heading: string, aside: string, progress?: number }} frame */
export function questionHeading({ heading, aside, progress }) {
  return h(
    "div",
    { class: "stack tight" },
    h("h1", { "aria-describedby": "wording" }, heading, " ", h("span", {}, aside)),
    progress !== undefined && h("progress", { value: progress, "aria-hidden": true }),
  );
}

/**
 * @param {Pick<Wording, "text" | "image">} wording
 * @param {import("./dom.js").Attributes} written
 */
export function questionWording({ text, image }, written) {
  return [
    h("p", { id: "wording", class: "wording", ...written }, text),
    image && h("img", { src: image.url, alt: image.alt || say("picture"), draggable: "false" }),
  ];
}

/**
 * @param {string[]} options
 * @param {import("./dom.js").Attributes} written
 */
function optionList(options, written) {
  const cards = options.map((text, place) =>
    choice(
      { name: "option", value: place },
      h("span", { class: "letter" }, LETTERS[place]),
      h("span", { class: "text", ...written }, text),
      icon("check"),
    ),
  );
  const element = h("div", { class: "options", role: "radiogroup", "aria-labelledby": "wording" }, ...cards);
  const read = () => {
    const chosen = element.querySelector(":checked");
    return chosen instanceof HTMLInputElement ? { choose: Number(chosen.value) } : undefined;
  };
  return { element, read };
}

/**
 * @param {Wording} wording
 * @param {import("./dom.js").Attributes} written
 */
function typedReply(wording, written) {
  // Not a numeric keypad: some have no minus sign.
  const label = say(wording.input === "number" ? "numberAnswer" : "textAnswer");
  const { input, box } = field("reply", label, { ...written, "aria-describedby": "wording" });
  return { element: box, read: () => (input.value.trim() ? { type: input.value } : undefined) };
}

/**
 * Lets an option's letter choose it.
 * @param {KeyboardEvent} event
 */
export function chooseByLetter({ key, ctrlKey, altKey, metaKey }) {
  if (ctrlKey || altKey || metaKey || key.length !== 1 || document.querySelector("dialog")) return;
  const option = document.querySelectorAll(".options input")[LETTERS.indexOf(key.toUpperCase())];
  if (option instanceof HTMLInputElement) {
    option.focus();
    option.click();
  }
}
