// One question, real or for practice.

import { say } from "./display.js";
import { field, h, icon } from "./dom.js";
import { Refusal } from "./engine.js";
import { form, submitButton } from "./forms.js";
import { LETTERS } from "./keys.js";
import { optionList, tickingHint } from "./options.js";
import { orderList } from "./order.js";
import { partControls, typedIn } from "./parts.js";
import { picture } from "./picture.js";

/** @import { GapFiller, Painter } from "./content.js" */
/** @import { Child } from "./dom.js" */
/** @import { Answer, Entry, Parts, Question, Wording } from "./engine.js" */
/**
 * The controls that take an answer. `read` gives a line for each part.
 * @typedef {{ elements: Child[], read: () => string[], hint?: string, gap?: GapFiller,
 *   markDoubtful?: () => string }} Reply
 */

/** A passage with more characters than this stands beside its question, where there is room. */
const LONG_PASSAGE = 400;

/**
 * @param {Painter} painter
 * @param {Question} question
 * @param {{ heading: string, aside: string, progress?: number, note?: HTMLElement }} frame
 * @param {(answer: Answer) => unknown} answer
 * @param {(entry: Entry) => void} [enter] Hears of each change before that.
 */
export function questionCard(painter, question, { note, ...frame }, answer, enter) {
  const { entry, isChoice, wording } = question;
  const lines = typeof entry === "number" ? [LETTERS[entry]] : (entry?.split("\n") ?? []);
  const reply = replyTo(painter, question.answer, lines);
  const read = () => (isChoice ? LETTERS.indexOf(reply.read()[0]) : reply.read().join("\n"));
  const isBlank = () => reply.read().every((line) => line.trim() === "");
  const [confirm, tally] = [submitButton(say("next")), h("span", { class: "tally" })];
  confirm.append(icon("next"));
  const body = form(
    async () => {
      const entry = read();
      try {
        if (!isBlank()) await answer(typeof entry === "number" ? { choose: entry } : { type: entry });
      } catch (error) {
        const where = error instanceof Refusal && error.cause === "notANumber" && reply.markDoubtful?.();
        if (!where) throw error;
        throw new Refusal({ cause: null, message: where + say("betweenSentences") + say("notANumber") });
      }
    },
    ...questionWording(painter, wording, reply.gap),
    ...reply.elements,
    h("div", { class: "row" }, reply.hint && h("p", { id: "hint", class: "muted small" }, reply.hint, tally), confirm),
  );
  const refresh = () => {
    const now = reply.read();
    const filled = now.filter((line) => line.trim()).length;
    confirm.disabled = filled === 0;
    tally.textContent = filled > 0 && filled < now.length ? say("partsBlank", { count: now.length - filled }) : "";
  };
  refresh();
  body.addEventListener("input", () => {
    refresh();
    enter?.(read());
  });

  return h("div", { class: "card question" }, questionHeading(frame), note, withPassage(painter, wording, body));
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
 * @param {Painter} painter
 * @param {Wording} wording
 * @param {GapFiller} [gap]
 */
export function questionWording(painter, { text, image }, gap) {
  return [
    painter.block(text, { id: "wording", class: "wording" }, gap),
    image && picture(painter.image(image.file, image.alt)),
  ];
}

/**
 * @param {Painter} painter
 * @param {Wording} wording
 * @param {HTMLElement} body The question and its answer.
 */
export function withPassage(painter, { passage }, body) {
  if (!passage) return body;
  const text = painter.block(passage);
  const isLong = (text.textContent ?? "").length > LONG_PASSAGE;
  const section = h("section", { class: "passage", "aria-label": say("passage") }, text);
  return h("div", { class: isLong ? "beside" : "stack" }, section, body);
}

/**
 * @param {Painter} painter
 * @param {Parts} answer
 * @param {string[]} lines
 * @returns {Reply}
 */
function replyTo(painter, answer, lines) {
  const [{ input, list, most }] = answer.parts;
  const [options, line] = [answer.lists[list], lines[0] ?? ""];
  // Where some options are to be left out, each place takes a menu.
  if (answer.arrangement === "order" && options.length === answer.parts.length) {
    return { ...orderList(painter, options, lines), hint: say("putInOrder") };
  }
  if (answer.arrangement !== "single") return partControls(painter, answer, lines);
  if (input === "options") {
    const names = { "aria-labelledby": "wording", "aria-describedby": "hint" };
    const { element, read } = optionList(painter, { options, most, line, name: "option" }, names);
    return { elements: [element], read: () => [read()], hint: tickingHint(options, most) };
  }
  // Not a numeric keypad: some have no minus sign.
  const typed = field("reply", say(input === "number" ? "numberAnswer" : "textAnswer"), {
    ...(input === "number" ? painter.numeric : painter.written),
    "aria-describedby": "heading wording",
    "data-focus": true,
  });
  typed.input.value = line;
  return { elements: [typed.box], read: () => [typedIn(typed.input, input)] };
}
