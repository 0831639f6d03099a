// One question, real or for practice.

import { say } from "./display.js";
import { button, field, h, icon } from "./dom.js";
import { Refusal } from "./engine.js";
import { feedbackPanel } from "./feedback.js";
import { form, submitButton } from "./forms.js";
import { LETTERS } from "./keys.js";
import { optionList, tickingHint } from "./options.js";
import { orderList } from "./order.js";
import { partControls } from "./parts.js";
import { withPassage } from "./passage.js";
import { picture } from "./picture.js";

/** @import { GapFiller, Painter } from "./content.js" */
/** @import { Child } from "./dom.js" */
/** @import { Entry, Parts, Question, Wording } from "./engine.js" */
/**
 * The controls that take an answer. `read` gives a line for each part.
 * @typedef {{ elements: Child[], read: () => string[], hint?: string, gap?: GapFiller,
 *   markDoubtful?: () => string }} Reply
 */

/**
 * @typedef {{ heading: string, aside: string, progress?: number, tools?: HTMLElement[] }} Frame
 * @typedef {object} Onward The way on from a question.
 * @property {string} label
 * @property {(entry: Entry) => unknown} submit
 * @property {(entry: Entry) => void} [enter] Hears of each change before that.
 * @property {boolean} [mayBeBlank]
 * @property {Child[]} [others] Buttons that stand before it.
 */

/**
 * @param {Painter} painter
 * @param {Question} question
 * @param {Frame & { note?: HTMLElement }} frame
 * @param {Onward} onward
 */
export function questionCard(painter, question, { note, ...frame }, { label, submit, enter, mayBeBlank, others }) {
  const { entry, isChoice, wording, isFinal, feedback } = question;
  const lines = typeof entry === "number" ? [LETTERS[entry]] : (entry?.split("\n") ?? []);
  const reply = replyTo(painter, question.answer, lines);
  const read = () => (isChoice ? LETTERS.indexOf(reply.read()[0]) : reply.read().join("\n"));
  const isBlank = () => reply.read().every((line) => line.trim() === "");
  const [confirm, tally] = [submitButton(label), h("span", { class: "tally" })];
  confirm.append(icon("next"));
  // An order has a line for each place from the start, so only the examinee can say that it is their answer.
  const isUntouched = mayBeBlank && !isFinal && entry === null && !isBlank();
  const keep = button(say("keepOrder"), () => body.dispatchEvent(new Event("input")), "keep");
  const hint = !isFinal && reply.hint && h("p", { id: "hint", class: "muted small" }, reply.hint, tally);
  const body = form(
    async () => {
      try {
        if (mayBeBlank || !isBlank()) await submit(read());
      } catch (error) {
        const where = error instanceof Refusal && error.cause === "notANumber" && reply.markDoubtful?.();
        if (!where) throw error;
        throw new Refusal({ cause: null, message: where + say("betweenSentences") + say("notANumber") });
      }
    },
    ...questionWording(painter, wording, reply.gap),
    ...reply.elements,
    isUntouched && keep,
    feedback && feedbackPanel(painter, feedback),
    others && hint && h("div", { class: "row" }, hint),
    h("div", { class: "row onward" }, ...(others ?? [hint]), confirm),
  );
  for (const control of isFinal ? body.querySelectorAll("input, select, .moves button") : []) {
    control.setAttribute("disabled", "");
    control.removeAttribute("data-focus");
  }
  const refresh = () => {
    const now = reply.read();
    const filled = now.filter((line) => line.trim()).length;
    confirm.disabled = filled === 0 && !mayBeBlank;
    tally.textContent = filled > 0 && filled < now.length ? say("partsBlank", { count: now.length - filled }) : "";
  };
  refresh();
  body.addEventListener("input", () => {
    refresh();
    if (keep.matches(":focus")) confirm.focus();
    keep.remove();
    enter?.(read());
  });

  return h("div", { class: "card question" }, questionHeading(frame), note, withPassage(painter, wording, body));
}

/** @param {Frame} frame */
export function questionHeading({ heading, aside, progress, tools }) {
  const title = h("h1", { id: "heading", "aria-describedby": "wording" }, heading, " ", h("span", {}, aside));
  return h(
    "div",
    { class: "stack tight" },
    tools ? h("div", { class: "row tools" }, title, ...tools) : title,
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
  return { elements: [typed.box], read: () => [typed.input.value] };
}
