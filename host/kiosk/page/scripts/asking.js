// A question that the kiosk scores, with the way on that its exam allows.

import { Painter } from "./content.js";
import { say } from "./display.js";
import { button } from "./dom.js";
import { navigation } from "./navigation.js";
import { questionCard } from "./question.js";

/** @import { App } from "./app.js" */
/** @import { Asking, Entry } from "./engine.js" */

/**
 * @param {App} app
 * @param {Asking} asking
 */
export function askingScreen(app, asking) {
  const { longest, mayStopEarly, language, isFree, isPractice } = app.about;
  const free = isFree ? navigation(app, asking) : undefined;
  const [number, count] = [free?.number ?? asking.number, free?.count ?? longest];
  const worth = asking.marks !== null && say("marks", { count: asking.marks });
  const frame = {
    heading: say("question", { number }),
    aside: [say(mayStopEarly ? "ofUpTo" : "of", { count }), worth].filter(Boolean).join(" · "),
    progress: (number - 1) / count,
    tools: free?.tools,
  };
  const enter = (/** @type {Entry} */ entry) => app.enter(asking, entry);
  const confirm = async (/** @type {Entry} */ entry) => {
    await app.answer(asking, typeof entry === "number" ? { choose: entry } : { type: entry });
    app.draw();
  };
  const check = async (/** @type {Entry} */ entry) => {
    enter(entry);
    await app.answer(asking, "check");
    app.draw();
    const feedback = document.querySelector(".feedback");
    feedback?.closest("form")?.lastElementChild?.scrollIntoView({ block: "nearest" });
    if (feedback instanceof HTMLElement) feedback.focus();
  };
  const goOn = async () => {
    await app.within(asking, () => app.engine.checkEntry());
    await free?.goOn();
  };
  const onward =
    isPractice && !asking.isFinal
      ? { label: say("checkAnswer"), submit: check, others: free && [free.back, button(free.label, free.goOn)] }
      : free
        ? { label: free.label, submit: goOn, others: [free.back], mayBeBlank: true }
        : { label: say(asking.isFinal ? "continue" : "next"), submit: confirm };
  return questionCard(new Painter(app, language), asking, frame, { ...onward, enter });
}
