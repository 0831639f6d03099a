// A written question. The box is never redrawn or rewritten while an input method composes in it.

import { Painter } from "./content.js";
import { say, sayOfEach } from "./display.js";
import { button, FORGETFUL, h, icon, notice } from "./dom.js";
import { ask } from "./forms.js";
import { navigation } from "./navigation.js";
import { withPassage } from "./passage.js";
import { questionHeading, questionWording } from "./question.js";

/** @import { App } from "./app.js" */
/** @import { Writing } from "./engine.js" */

/**
 * @param {App} app
 * @param {Writing} writing
 * @param {HTMLElement | false} note What to read before writing.
 */
export function writingScreen(app, writing, note) {
  const { marks, wording } = writing;
  const { language, isFree } = app.about;
  const painter = new Painter(app, language);
  const { number, count, tools, back, label, goOn } = isFree ? navigation(app, writing) : turning(app, writing);
  const onward = button(label, goOn, "primary");
  onward.append(icon(number === count && !isFree ? "check" : "next"));
  const body = h(
    "div",
    { class: "stack" },
    ...questionWording(painter, wording),
    answerBox(app, writing, { ...painter.written, "data-focus": !note }),
    h("div", { class: "row onward" }, back, onward),
  );
  const heading = questionHeading({
    heading: say(isFree ? "question" : "writtenQuestion", { number }),
    aside: [say("of", { count }), marks !== null && say("marks", { count: marks })].filter(Boolean).join(" · "),
    progress: isFree ? (number - 1) / count : undefined,
    tools,
  });
  return h("div", { class: "card question" }, heading, note, withPassage(painter, wording, body));
}

/**
 * The way through the written questions where they are a part of their own.
 * @param {App} app
 * @param {Writing} writing
 */
function turning(app, writing) {
  const [{ place }, count] = [writing, app.about.written];
  const turn = (/** @type {number} */ to) => async () => {
    await app.answer(writing, { turn: to });
    app.draw();
  };
  const handIn = async () => {
    const unanswered = new Set(writing.blank);
    if (writing.entry.trim()) unanswered.delete(place);
    else unanswered.add(place);
    const numbers = [...unanswered].sort((one, other) => one - other).map((blank) => blank + 1);
    const submit = () => app.answer(writing, "handIn");
    const isHandedIn = await ask(
      { title: say("handInTitle"), yes: say("handIn"), no: say("keepWriting"), life: "lapses", submit },
      numbers.length > 0 && notice("caution", sayOfEach("unanswered", numbers)),
      h("p", {}, say("handInText")),
    );
    if (isHandedIn) app.draw();
  };
  const isLast = place + 1 === count;
  return {
    number: place + 1,
    count,
    tools: undefined,
    back: place > 0 && button(say("previousQuestion"), turn(place - 1), "", "back"),
    label: say(isLast ? "handIn" : "nextQuestion"),
    goOn: isLast ? handIn : turn(place + 1),
  };
}

/**
 * The part of the box's text that is over the limit, as its start and end in UTF-16. It is the end of what was last
 * put in, which is before the caret, so that nothing of the `earlier` text is lost.
 * @param {string} earlier
 * @param {HTMLTextAreaElement} box
 * @param {number} limit In characters, as the module counts them.
 */
function excess(earlier, { value, selectionEnd }, limit) {
  const [old, now, afterCaret] = [[...earlier], [...value], [...value.slice(selectionEnd)]];
  let tail = 0;
  while (tail < afterCaret.length && old.at(-1 - tail) === now.at(-1 - tail)) tail += 1;
  const offset = (/** @type {number} */ characters) => now.slice(0, characters).join("").length;
  return now.length > limit ? [offset(limit - tail), offset(now.length - tail)] : [0, 0];
}

/**
 * @param {App} app
 * @param {Writing} writing
 * @param {import("./dom.js").Attributes} attributes
 */
function answerBox(app, writing, attributes) {
  const { limit, isEssay } = writing;
  const described = { "aria-describedby": "heading wording length" };
  const input = h("textarea", { id: "reply", rows: isEssay ? 11 : 4, ...described, ...FORGETFUL, ...attributes });
  input.value = writing.entry;
  const [length, full] = [h("p", { id: "length" }), h("p", { class: "full", role: "status" })];
  const count = () => {
    const used = [...input.value].length;
    length.textContent = say("length", { used, limit });
    const warning = used > limit ? say("lengthOver") : used === limit ? say("lengthFull") : "";
    if (full.textContent !== warning) full.textContent = warning;
  };
  /** @param {Event} event */
  const take = (event) => {
    const [start, end] = excess(writing.entry, input, limit);
    app.enter(writing, input.value.slice(0, start) + input.value.slice(end));
    // An input method may run past the limit until its text is confirmed.
    if (start < end && !(event instanceof InputEvent && event.isComposing)) input.setRangeText("", start, end, "end");
    count();
  };
  input.addEventListener("input", take);
  input.addEventListener("compositionend", take);
  count();
  return h(
    "div",
    { class: "field" },
    h("label", { for: "reply" }, say("textAnswer")),
    input,
    h("div", { class: "row apart muted small" }, h("p", {}, say("savedAsTyped")), full, length),
  );
}
