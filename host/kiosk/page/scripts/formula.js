// Formulas, as MathML.

import { h } from "./dom.js";

/** @import { Tree, TreeElement } from "./engine.js" */

const MATHML = "http://www.w3.org/1998/Math/MathML";
const MATHS_TAGS = new Set(
  `math mi mn mo ms mtext mrow mstyle mspace mpadded mphantom menclose msqrt mroot mfrac msub msup msubsup munder mover
  munderover mmultiscripts mprescripts none mtable mtr mtd`.split(/\s+/),
);
const MATHS_ATTRIBUTES = new Set(
  `accent accentunder columnalign columnspan depth displaystyle fence form height largeop linethickness lspace mathcolor
  mathvariant maxsize minsize movablelimits notation rowspan rspace scriptlevel stretchy width`.split(/\s+/),
);
/** A declaration that aligns, rules or colours, and can name no address. */
const MATHS_STYLE = /^\s*((?:text-align|justify-items|padding|border|color|margin)[a-z-]*)\s*:([\w .+%#-]+)$/;
/** The signs after which a line may break. */
const BREAKS = /^[=≠<>≤≥≈≡→⇒⇔+−±×,]$/;
const [OPENING, CLOSING] = [/^[([{⟨]$/, /^[)\]}⟩]$/];
/** What must not start a line. */
const PUNCTUATION = /^[.,:;?!)\]”’、。，．：；？！）」』]+/;

/**
 * @param {Tree[number]} node
 * @returns {MathMLElement | string}
 */
function mathsNode(node) {
  if (typeof node === "string") return node;
  const [tag, attributes, ...children] = node;
  const element = document.createElementNS(MATHML, MATHS_TAGS.has(tag) ? tag : "mrow");
  for (const [name, value] of Object.entries(attributes)) {
    if (MATHS_ATTRIBUTES.has(name)) element.setAttribute(name, value);
  }
  // The page's policy forbids a style attribute, but not the same through the object model.
  for (const declaration of attributes.style?.split(";") ?? []) {
    const [, property, value] = MATHS_STYLE.exec(declaration) ?? [];
    if (property) element.style.setProperty(property, value);
  }
  element.append(...children.map(mathsNode));
  return element;
}

/**
 * A browser with no MathML, such as Chrome before 109, gets the formula's text form.
 * @param {TreeElement} node
 */
export function formula(node) {
  const { alttext = "", display } = node[1];
  const frame = h("span", { class: display === "block" ? "formula displayed" : "formula", dir: "ltr" });
  const math = "MathMLElement" in window ? mathsNode(node) : alttext;
  if (typeof math !== "string") {
    math.setAttribute("aria-label", alttext);
    if (display === "block") math.setAttribute("displaystyle", "true");
  }
  frame.append(math);
  return frame;
}

/**
 * Binds each formula in a line to the punctuation after it.
 * @param {(Node | string | undefined)[]} nodes
 */
export function withPunctuation(nodes) {
  const bound = [...nodes];
  for (const [place, node] of nodes.entries()) {
    const next = nodes[place + 1];
    if (!(node instanceof Element && node.matches(".formula:not(.displayed)")) || typeof next !== "string") continue;
    const [marks] = PUNCTUATION.exec(next) ?? [];
    if (marks)
      bound.splice(place, 2, h("span", { class: "punctuated" }, node, h("span", {}, marks)), next.slice(marks.length));
  }
  return bound;
}

/**
 * How bad a break after each term would be: 0 at a sign, 1 between brackets, and 2 inside them.
 * @param {Element[]} terms
 */
function breakCosts(terms) {
  const signs = terms.map((term) => (term.matches("mo") ? (term.textContent ?? "") : ""));
  let depth = 0;
  return signs.map((sign, place) => {
    depth = Math.max(0, depth + Number(OPENING.test(sign)) - Number(CLOSING.test(sign)));
    const followsTerm = place > 0 && !BREAKS.test(signs[place - 1]) && !OPENING.test(signs[place - 1]);
    if (followsTerm && BREAKS.test(sign)) return depth === 0 ? 0 : 2;
    return depth === 0 && CLOSING.test(sign) && OPENING.test(signs[place + 1] ?? "") ? 1 : Infinity;
  });
}

/**
 * Cuts a formula into pieces between which a line can break, since browsers never break MathML.
 * @param {Element} frame
 * @param {number} room The width of a line. Only a piece that is wider is cut at its brackets or inside them.
 */
export function allowBreaks(frame, room) {
  const whole = frame.querySelector("math[aria-label]");
  if (!whole) return;
  let row = whole;
  while (row.children.length === 1 && row.children[0].matches("mrow:not([style])")) row = row.children[0];
  const terms = [...row.children];
  const costs = breakCosts(terms);
  // The space round a sign is outside its box.
  const spacing = parseFloat(getComputedStyle(whole).fontSize) / 2;
  /** @type {(start: number, end: number, cost: number) => Element[][]} */
  const cut = (start, end, cost) => {
    const width = terms[end - 1].getBoundingClientRect().right - terms[start].getBoundingClientRect().left;
    if (cost > 2 || (cost > 0 && width + spacing <= room)) return [terms.slice(start, end)];
    const ends = [...costs.keys()].filter((at) => at > start && at < end && costs[at - 1] === cost);
    return [...ends, end].flatMap((to, place) => cut(ends[place - 1] ?? start, to, cost + 1));
  };
  const pieces = terms.length > 0 ? cut(0, terms.length, 0) : [terms];
  // A sign at the end of a row would be spaced as a postfix.
  for (const sign of pieces.slice(0, -1).map((piece) => piece[piece.length - 1])) {
    if (BREAKS.test(sign.textContent ?? "")) sign.setAttribute("form", "infix");
  }
  if (pieces.length === 1) return;
  frame.setAttribute("role", "math");
  frame.setAttribute("aria-label", whole.getAttribute("aria-label") ?? "");
  whole.removeAttribute("aria-label");
  const line = (/** @type {Element[]} */ piece) => {
    const math = /** @type {Element} */ (whole.cloneNode());
    math.append(...piece);
    return [math, h("wbr")];
  };
  frame.replaceChildren(...pieces.flatMap(line).slice(0, -1));
}
