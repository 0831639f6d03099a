// A question's picture. It grows in place, so that the question and the clock stay in sight.

import { ownWriting, say } from "./display.js";
import { button, h } from "./dom.js";

/** Widths, as multiples of the frame's. Beyond 1 the frame scrolls. */
const ENLARGEMENTS = [1, 2, 4];

/** @param {HTMLImageElement} image */
export function picture(image) {
  let step = -1;
  const resize = (/** @type {number} */ by) => () => {
    const fillsFrame = step < 0 && image.offsetWidth > 0.8 * frame.clientWidth;
    step = Math.min(Math.max(step + (by > 0 && fillsFrame ? 2 : by), -1), ENLARGEMENTS.length - 1);
    image.style.width = step < 0 ? "" : `${100 * ENLARGEMENTS[step]}%`;
    frame.classList.toggle("enlarged", step >= 0);
    frame.tabIndex = step > 0 ? 0 : -1;
    [smaller.disabled, larger.disabled] = [step < 0, step === ENLARGEMENTS.length - 1];
  };
  image.addEventListener("click", () => step < 0 && larger.click());
  const frame = h("div", { class: "frame", role: "group", "aria-label": say("picture") }, image);
  const [larger, smaller] = [
    button(say("enlarge"), resize(1), "plain", "plus"),
    button(say("shrink"), resize(-1), "plain", "minus"),
  ];
  smaller.disabled = true;
  // The buttons come first, so that they stay under the finger.
  return h("figure", {}, h("div", { class: "row", ...ownWriting() }, larger, smaller), frame);
}
