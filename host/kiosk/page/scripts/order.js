// A list to put in order. Buttons move its rows, so nothing has to be dragged.

import { withLanguages } from "./bidi.js";
import { say } from "./display.js";
import { h, icon } from "./dom.js";
import { GUARD_MILLISECONDS } from "./guard.js";
import { LETTERS } from "./keys.js";

/** @import { Painter } from "./content.js" */
/** @import { Option } from "./engine.js" */

/**
 * @param {Painter} painter
 * @param {Option[]} options
 * @param {string[]} lines The letter of the option in each place, if they have been moved.
 */
export function orderList(painter, options, lines) {
  const told = h("p", { class: "unseen", role: "status" });
  const list = h("ol", { class: "order", dir: painter.written.dir, "aria-labelledby": "wording" });
  const number = () => {
    for (const [place, row] of [...list.children].entries()) {
      const [up, down] = row.querySelectorAll(".moves button");
      row.firstElementChild?.replaceChildren(String(place + 1));
      // A disabled button would drop the keyboard's focus.
      up.setAttribute("aria-disabled", String(place === 0));
      down.setAttribute("aria-disabled", String(place === options.length - 1));
    }
  };
  /** @type {{ passed: Element | null, isUp: boolean, at: number } | undefined} */
  let lastTap;
  const rows = options.map(({ content, text }, place) => {
    /** @param {boolean} isUp */
    const move = (isUp) => {
      // The neighbour moves, because an element that leaves the page loses the focus.
      const neighbour = isUp ? row.previousElementSibling : row.nextElementSibling;
      if (!neighbour) return;
      row[isUp ? "after" : "before"](neighbour);
      number();
      row.scrollIntoView({ block: "nearest" });
      const moved = say("movedTo", { text, number: [...list.children].indexOf(row) + 1, count: options.length });
      told.replaceChildren(withLanguages(moved));
      list.dispatchEvent(new Event("input", { bubbles: true }));
    };
    /** @type {(isUp: boolean, event: Event) => void} */
    const tap = (isUp, event) => {
      // The row that was passed is now under the finger, so the second half of a double tap would move it back.
      const isEcho =
        lastTap?.passed === row && lastTap.isUp === isUp && event.timeStamp - lastTap.at < GUARD_MILLISECONDS;
      if (isEcho) return;
      lastTap = { passed: isUp ? row.previousElementSibling : row.nextElementSibling, isUp, at: event.timeStamp };
      move(isUp);
    };
    const mover = (/** @type {boolean} */ isUp) => {
      const label = say(isUp ? "moveUp" : "moveDown", { text });
      const click = (/** @type {Event} */ event) => tap(isUp, event);
      return h("button", { type: "button", "aria-label": label, click }, icon(isUp ? "up" : "down"));
    };
    const keydown = (/** @type {Event} */ event) => {
      if (!(event instanceof KeyboardEvent) || !["ArrowUp", "ArrowDown"].includes(event.key)) return;
      event.preventDefault();
      move(event.key === "ArrowUp");
    };
    const row = h(
      "li",
      { "data-letter": LETTERS[place] },
      h("span", { class: "letter" }),
      painter.block(content),
      h("div", { class: "moves", keydown }, mover(true), mover(false)),
    );
    return row;
  });
  const placeOf = (/** @type {HTMLElement} */ row) => lines.indexOf(row.dataset.letter ?? "");
  list.append(...rows.sort((one, other) => placeOf(one) - placeOf(other)));
  number();
  const read = () => [...list.children].map((row) => row.getAttribute("data-letter") ?? "");
  return { elements: [list, told], read };
}
