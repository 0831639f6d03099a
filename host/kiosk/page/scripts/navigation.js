// Moving freely in a form: the way back and on, flags, the list of questions, and handing in.

import { say, sayOfEach } from "./display.js";
import { button, h, icon, notice } from "./dom.js";
import { signOf } from "./feedback.js";
import { ask, openDialog } from "./forms.js";
import { GUARD_MILLISECONDS } from "./guard.js";

/** @import { App } from "./app.js" */
/** @import { Asking, Listed, Writing } from "./engine.js" */

/**
 * What a free form puts around a question of any kind.
 * @param {App} app
 * @param {Asking | Writing} question
 */
export function navigation(app, question) {
  const { list } = question;
  const shown = list.findIndex(({ isShown }) => isShown);
  const [previous, next] = [list[shown - 1], list[shown + 1]];
  const review = () => showList(app, question);
  return {
    number: shown + 1,
    count: list.length,
    tools: [flagButton(app, question, list[shown]), button(say("allQuestions"), review, undefined, "grid")],
    back: previous && button(say("previousQuestion"), () => visit(app, question, previous), undefined, "back"),
    label: say(next ? "nextQuestion" : "review"),
    goOn: next ? () => visit(app, question, next) : review,
  };
}

/**
 * @param {App} app
 * @param {Asking | Writing} question
 * @param {Listed} listed
 */
async function visit(app, question, { place }) {
  await app.answer(question, { visit: place });
  app.draw();
}

/**
 * @param {App} app
 * @param {Asking | Writing} question
 * @param {Listed} listed
 */
function flagButton(app, question, listed) {
  let pressedAt = -Infinity;
  const toggle = async () => {
    if (performance.now() - pressedAt < GUARD_MILLISECONDS) return;
    pressedAt = performance.now();
    await app.within(question, (apply) => {
      apply({ flag: { place: listed.place, isOn: !listed.isFlagged } });
      listed.isFlagged = !listed.isFlagged;
    });
    element.setAttribute("aria-pressed", String(listed.isFlagged));
  };
  const element = button(say("flag"), toggle, "flag", "flag");
  element.setAttribute("aria-pressed", String(listed.isFlagged));
  return element;
}

/**
 * A notice for each kind of question that may want another look.
 * @param {Listed[]} list
 */
function doubts(list) {
  /** @type {(phrase: import("./display.js").Phrase, applies: (listed: Listed) => boolean) => HTMLElement | false} */
  const about = (phrase, applies) => {
    const numbers = list.flatMap((listed, place) => (applies(listed) ? [place + 1] : []));
    return numbers.length > 0 && notice("caution", sayOfEach(phrase, numbers));
  };
  return [
    about("blankQuestions", ({ completion }) => completion === "blank"),
    about("incompleteQuestions", ({ completion }) => completion === "incomplete"),
    about("flaggedQuestions", ({ isFlagged }) => isFlagged),
  ];
}

/**
 * @param {App} app
 * @param {Asking | Writing} question
 */
async function showList(app, question) {
  // What is on the screen is saved first, so that the list is up to date.
  const screen = await app.within(question, () => app.engine.screen());
  if (!screen || !("list" in screen) || document.querySelector("dialog")) return;
  const { dialog, show } = openDialog("lapses");
  const completions = { blank: say("isBlank"), incomplete: say("isIncomplete"), answered: say("isAnswered") };
  const tile = (/** @type {Listed} */ listed, /** @type {number} */ place) => {
    const { completion, verdict, isFlagged, isShown } = listed;
    const sign = verdict && signOf(verdict);
    const state = sign?.title ?? completions[completion];
    const words = [say("question", { number: place + 1 }), state, isFlagged && say("isFlagged")];
    const names = { "aria-label": words.filter(Boolean).join(say("betweenItems")), "aria-current": isShown };
    const click = () => (isShown ? dialog.close() : visit(app, question, listed));
    const kind = sign ? `checked tone-${sign.tone}` : completion;
    const number = h("span", {}, String(place + 1), sign?.symbol);
    const attributes = { type: "button", class: `tile ${kind}`, ...names, click };
    return h("li", {}, h("button", attributes, number, isFlagged && icon("flag")));
  };
  const key = Object.entries(completions).map(([completion, words]) =>
    h("li", {}, h("span", { class: `tile ${completion}` }), words),
  );
  const handIn = async () => {
    dialog.close();
    const submit = () => app.answer(question, "handIn");
    const isHandedIn = await ask(
      { title: say("handInTitle"), yes: say("handIn"), no: say("keepWorking"), life: "lapses", submit },
      ...doubts(screen.list),
      h("p", {}, say("handInText")),
    );
    if (isHandedIn) app.draw();
  };
  dialog.classList.add("list");
  show(
    say("allQuestions"),
    h("ul", { class: "tile-key small", "aria-hidden": true }, ...key, h("li", {}, icon("flag"), say("isFlagged"))),
    h("ol", { class: "tiles" }, ...screen.list.map(tile)),
    h(
      "div",
      { class: "row end" },
      button(say("keepWorking"), () => dialog.close()),
      button(say("handIn"), handIn, "primary"),
    ),
  );
}
