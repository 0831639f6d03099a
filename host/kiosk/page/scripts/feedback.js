// What a practice shows of an answer that has been checked.

import { say } from "./display.js";
import { h, icon } from "./dom.js";

/** @import { Painter } from "./content.js" */
/** @import { Feedback } from "./engine.js" */

/** @param {Feedback["verdict"]} verdict */
export function signOf(verdict) {
  return {
    right: { tone: "good", symbol: icon("check"), title: say("isRight") },
    partlyRight: { tone: "caution", symbol: icon("minus"), title: say("isPartlyRight") },
    wrong: { tone: "serious", symbol: icon("cross"), title: say("isWrong") },
  }[verdict];
}

/**
 * @param {Painter} painter
 * @param {Feedback} feedback
 */
export function feedbackPanel(painter, { verdict, key, remarks }) {
  const { tone, symbol, title } = signOf(verdict);
  return h(
    "section",
    { class: `feedback stack tight tone-${tone}`, tabindex: -1, "aria-labelledby": "verdict" },
    h("h2", { id: "verdict" }, symbol, title),
    key && verdict !== "right" && h("div", {}, h("h3", {}, say("rightAnswer")), painter.block(key)),
    ...remarks.map((remark) => painter.block(remark)),
  );
}
