// Large text on a narrow screen would break a number or a word in two. Its paragraph is made smaller instead.
// What cannot be wrapped at all, such as a table, scrolls sideways.

import { allowBreaks } from "./formula.js";

/** A word or number in a script that breaks its lines only at spaces, with its punctuation. */
const UNBREAKABLE = /[\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\d]{2,}([.,]\d+)*[.,:;?!%)]?/gu;
const SMALLEST_PIXELS = 14;

/** @param {Text} node */
function hasBrokenWord(node) {
  const range = new Range();
  return [...node.data.matchAll(UNBREAKABLE)].some(({ 0: word, index }) => {
    range.setStart(node, index);
    range.setEnd(node, index + word.length);
    const pieces = [...range.getClientRects()].filter(({ width }) => width > 0);
    return pieces.some(({ top }) => top !== pieces[0].top);
  });
}

export function keepWordsWhole() {
  for (const block of document.querySelectorAll("body [data-fitted]")) {
    /** @type {HTMLElement} */ (block).style.fontSize = "";
  }
  for (const element of document.querySelectorAll(
    ":is(main, dialog) :not(.code, math *, option, table *, pre, pre *)",
  )) {
    // Options shrink together, so that none stands out.
    const block = /** @type {HTMLElement} */ (element.closest(".options") ?? element);
    for (const node of element.childNodes) {
      while (node instanceof Text && hasBrokenWord(node)) {
        const smaller = 0.94 * parseFloat(getComputedStyle(block).fontSize);
        if (smaller < SMALLEST_PIXELS) break;
        block.style.fontSize = `${smaller}px`;
        block.dataset.fitted = "";
      }
    }
  }
  fitWideContent();
}

/**
 * The width of a formula's line, less the punctuation that is bound to it.
 * @param {Element} formula
 */
function roomFor(formula) {
  const marks = formula.matches(".punctuated > *") ? formula.nextElementSibling : null;
  const line = formula.closest("p, li, td, th, .content")?.clientWidth ?? Infinity;
  return line - (marks?.getBoundingClientRect().width ?? 0);
}

/**
 * Tells the style sheet on which sides there is more to scroll to.
 * @param {Element} element
 */
function markHiddenSides(element) {
  const hidden = element.matches(".scrolls") ? element.scrollWidth - element.clientWidth : 0;
  const left = element.scrollLeft + (getComputedStyle(element).direction === "rtl" ? hidden : 0);
  element.classList.toggle("more-left", left > 1);
  element.classList.toggle("more-right", hidden - left > 1);
}

/** @param {Event} event */
function onScroll({ target }) {
  if (target instanceof Element) markHiddenSides(target);
}

function fitWideContent() {
  const isTooWide = (/** @type {Element} */ formula) =>
    [...formula.children].some((math) => math.getBoundingClientRect().width > roomFor(formula) + 1);
  const [formulas, blocks] = [".formula", ".content :is(.table, pre)"].map((it) => [...document.querySelectorAll(it)]);
  for (const formula of formulas.filter(isTooWide)) allowBreaks(formula, roomFor(formula));
  const wide = [...formulas.filter(isTooWide), ...blocks.filter((block) => block.scrollWidth > block.clientWidth)];
  for (const element of [...formulas, ...blocks]) {
    element.classList.toggle("scrolls", wide.includes(element));
    if (wide.includes(element)) element.setAttribute("tabindex", "0");
    else element.removeAttribute("tabindex");
    element.closest(".punctuated")?.classList.toggle("loose", wide.includes(element));
    element.addEventListener("scroll", onScroll);
  }
  [...formulas, ...blocks].forEach(markHiddenSides);
}
