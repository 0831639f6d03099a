// A passage beside its questions, or above them where there is no room. It stays where the examinee scrolled it.

import { say } from "./display.js";
import { h } from "./dom.js";

/** @import { Painter } from "./content.js" */
/** @import { Wording } from "./engine.js" */

/** A passage with more characters than this has a pane of its own. */
const LONG_PASSAGE = 400;

/** @type {Map<number | null, number>} The share of each passage that is above its pane, for the open sitting. */
const scrolled = new Map();

export function forgetPassages() {
  scrolled.clear();
}

/**
 * @param {Painter} painter
 * @param {Wording} wording
 * @param {HTMLElement} body The question and its answer.
 */
export function withPassage(painter, { passage, passageId }, body) {
  if (!passage) return body;
  const text = painter.block(passage);
  const section = h("section", { class: "passage", "aria-label": say("passage") }, text);
  if ((text.textContent ?? "").length <= LONG_PASSAGE) return h("div", { class: "stack" }, section, body);

  // Pictures arrive late and text can be enlarged, so the place is a share of the height, and is put back at each change.
  let placed = { top: 0, height: 0 };
  const fit = () => {
    if (!section.isConnected) return observer.disconnect();
    pair.classList.toggle("stacked", body.offsetLeft === section.offsetLeft);
    section.scrollTop = (scrolled.get(passageId) ?? 0) * section.scrollHeight;
    placed = { top: section.scrollTop, height: section.scrollHeight };
  };
  section.addEventListener("scroll", () => {
    if (section.scrollHeight !== placed.height || section.scrollTop === placed.top) return;
    placed.top = section.scrollTop;
    scrolled.set(passageId, section.scrollTop / section.scrollHeight);
  });
  section.tabIndex = 0;
  const pair = h("div", { class: "beside" }, section, body);
  const observer = new ResizeObserver(fit);
  observer.observe(text);
  return pair;
}
