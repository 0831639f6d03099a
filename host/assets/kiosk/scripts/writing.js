// A written question. The box is never redrawn or rewritten while it is typed in, which would break an input method.

import { say } from "./display.js";
import { button, FORGETFUL, h, icon, notice } from "./dom.js";
import { ask } from "./forms.js";
import { questionHeading, questionWording } from "./question.js";

/** @import { App } from "./app.js" */
/** @import { Writing } from "./engine.js" */

/**
 * @param {App} app
 * @param {Writing} writing
 */
export function writingScreen(app, writing) {
  const { place, marks } = writing;
  const { written: count, language } = app.about;
  const written = { lang: language || undefined, dir: "auto" };
  const turn = (/** @type {number} */ to) => async () => {
    await app.answer(writing, { turn: to });
    app.draw();
  };
  const handIn = async () => {
    const unanswered = new Set(writing.blank);
    if (box.input.value.trim()) unanswered.delete(place);
    else unanswered.add(place);
    const numbers = [...unanswered].sort((one, other) => one - other).map((blank) => blank + 1);
    const submit = () => app.answer(writing, "handIn");
    const isHandedIn = await ask(
      { title: say("handInTitle"), yes: say("handIn"), no: say("keepWriting"), submit },
      numbers.length > 0 && notice("caution", say("unanswered", { count: numbers.length, list: numbers.join(", ") })),
      h("p", {}, say("handInText")),
    );
    if (isHandedIn) app.draw();
  };
  const box = answerBox(app, writing, written);
  const isLast = place + 1 === count;
  const onward = button(say(isLast ? "handIn" : "nextQuestion"), isLast ? handIn : turn(place + 1), "primary");
  onward.append(icon(isLast ? "check" : "next"));
  const aside = [say("of", { count }), marks !== null && say("marks", { count: marks })].filter(Boolean).join(" · ");
  return h(
    "div",
    { class: "card question" },
    questionHeading({ heading: say("writtenQuestion", { number: place + 1 }), aside }),
    ...questionWording(writing, written),
    box.element,
    h("div", { class: "row" }, place > 0 && button(say("previousQuestion"), turn(place - 1), "", "back"), onward),
  );
}

/**
 * @param {App} app
 * @param {Writing} writing
 * @param {import("./dom.js").Attributes} written
 */
function answerBox(app, { place, answer, limit, isEssay }, written) {
  const input = h("textarea", {
    id: "reply",
    rows: isEssay ? 11 : 4,
    maxlength: limit,
    "aria-describedby": "wording length",
    ...FORGETFUL,
    ...written,
  });
  input.value = app.unsaved?.place === place ? app.unsaved.text : answer;
  const [length, full] = [h("p", { id: "length" }), h("p", { class: "full", role: "status" })];
  const count = () => {
    length.textContent = say("length", { used: input.value.length, limit });
    const warning = input.value.length >= limit ? say("lengthFull") : "";
    if (full.textContent !== warning) full.textContent = warning;
  };
  input.addEventListener("input", () => {
    // An input method may run past the limit until its text is confirmed.
    app.unsaved = { place, text: input.value.slice(0, limit).replace(/\p{Surrogate}/gu, "\ufffd") };
    count();
  });
  count();
  const element = h(
    "div",
    { class: "field" },
    h("label", { for: "reply" }, say("textAnswer")),
    input,
    h("div", { class: "row apart muted small" }, h("p", {}, say("savedAsTyped")), full, length),
  );
  return { input, element };
}
