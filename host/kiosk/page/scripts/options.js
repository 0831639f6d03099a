// Options to tick: one of them, or several.

import { ownWriting, say } from "./display.js";
import { choice, h, icon } from "./dom.js";
import { LETTERS } from "./keys.js";

/** @import { Painter } from "./content.js" */
/** @import { Attributes } from "./dom.js" */
/** @import { Option } from "./engine.js" */

/**
 * What to tell the examinee of how many to tick.
 * @param {Option[]} options
 * @param {number} most
 */
export function tickingHint(options, most) {
  return say(most === 1 ? "chooseOne" : most < options.length ? "chooseUpTo" : "chooseAll", { count: most });
}

/**
 * @param {Painter} painter
 * @param {{ options: Option[], most: number, line: string, name: string }} part `line` has the ticked letters.
 * @param {Attributes} attributes
 */
export function optionList(painter, { options, most, line, name }, attributes) {
  const type = most === 1 ? "radio" : "checkbox";
  const ticked = () => [...element.querySelectorAll("input")].filter((input) => input.checked);
  const full = h("p", { class: "full small", role: "alert", ...ownWriting() });
  const click = (/** @type {Event} */ event) => {
    const isOver = ticked().length > most;
    if (isOver) event.preventDefault();
    full.textContent = isOver ? say("untickFirst", { count: most }) : "";
    if (isOver) full.scrollIntoView({ block: "nearest" });
  };
  const cards = options.map(({ content }, place) => {
    const checked = line.includes(LETTERS[place]);
    return choice(
      { type, name, value: place, checked, "data-focus": checked, click },
      h("span", { class: "letter" }, LETTERS[place]),
      painter.block(content, { class: "text" }),
      icon("check"),
    );
  });
  const role = most === 1 ? "radiogroup" : "group";
  const element = h(
    "div",
    { class: "options", role, dir: painter.written.dir, ...attributes },
    ...cards,
    most > 1 && full,
  );
  const read = () => ticked().map((input) => LETTERS[Number(input.value)]);
  return { element, read: () => read().join("") };
}
