// One question, real or for practice.

import { say } from "./display.js";
import { choice, field, h, icon } from "./dom.js";
import { form, submitButton } from "./forms.js";
import { LETTERS } from "./keys.js";
import { picture } from "./picture.js";

/** @import { Answer, Entry, Wording } from "./engine.js" */

/**
 * @param {Wording & { entry?: Entry | null }} wording
 * @param {{ heading: string, aside: string, progress?: number, language?: string, note?: HTMLElement }} frame
 * @param {(answer: Answer) => unknown} answer
 * @param {(entry: Entry) => void} [enter] Hears of each change before that.
 */
export function questionCard(wording, { language, note, ...frame }, answer, enter) {
  const written = { lang: language || undefined, dir: "auto" };
  const reply = wording.input === "choice" ? optionList(wording, written) : typedReply(wording, written);
  const confirm = submitButton(say("next"));
  confirm.append(icon("next"));
  const isBlank = () => String(reply.read()).trim() === "";
  const body = form(
    () => {
      const entry = reply.read();
      return isBlank() || answer(typeof entry === "number" ? { choose: entry } : { type: entry });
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
  confirm.disabled = isBlank();
  body.addEventListener("input", () => {
    confirm.disabled = isBlank();
    enter?.(reply.read());
  });

  return h("div", { class: "card question" }, questionHeading(frame), note, body);
}

/** @param {{ heading: string, aside: string, progress?: number }} frame */
export function questionHeading({ heading, aside, progress }) {
  return h(
    "div",
    { class: "stack tight" },
    h("h1", { id: "heading", "aria-describedby": "wording" }, heading, " ", h("span", {}, aside)),
    progress !== undefined && h("progress", { value: progress, "aria-hidden": true }),
  );
}

/**
 * @param {Pick<Wording, "text" | "image">} wording
 * @param {import("./dom.js").Attributes} written
 */
export function questionWording({ text, image }, written) {
  return [h("p", { id: "wording", class: "wording", ...written }, text), image && picture(image)];
}

/**
 * @param {Wording & { entry?: Entry | null }} wording
 * @param {import("./dom.js").Attributes} written
 */
function optionList({ options, entry }, written) {
  const cards = options.map((text, place) =>
    choice(
      { name: "option", value: place, checked: place === entry, "data-focus": place === entry },
      h("span", { class: "letter" }, LETTERS[place]),
      h("span", { class: "text", ...written }, text),
      icon("check"),
    ),
  );
  const element = h("div", { class: "options", role: "radiogroup", "aria-labelledby": "wording" }, ...cards);
  const read = () => {
    const chosen = element.querySelector(":checked");
    return chosen instanceof HTMLInputElement ? Number(chosen.value) : "";
  };
  return { element, read };
}

/**
 * @param {Wording & { entry?: Entry | null }} wording
 * @param {import("./dom.js").Attributes} written
 */
function typedReply(wording, written) {
  // Not a numeric keypad: some have no minus sign.
  const label = say(wording.input === "number" ? "numberAnswer" : "textAnswer");
  const { input, box } = field("reply", label, {
    ...written,
    "aria-describedby": "heading wording",
    "data-focus": true,
  });
  input.value = String(wording.entry ?? "");
  return { element: box, read: () => input.value };
}
