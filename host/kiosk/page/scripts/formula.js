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
 * Cuts a formula into pieces between which a line can break, since browsers never break MathML.
 * @param {Element} frame
 */
export function allowBreaks(frame) {
  const whole = frame.querySelector("math[aria-label]");
  if (!whole) return;
  let row = whole;
  while (row.children.length === 1 && row.children[0].matches("mrow:not([style])")) row = row.children[0];
  /** @type {Element[][]} */
  const pieces = [[]];
  for (const child of row.children) {
    const piece = pieces[pieces.length - 1];
    const followsTerm = piece.length > 0 && !/^[=+−±×,([{]$/.test(piece[piece.length - 1].textContent ?? "");
    const isBreak = followsTerm && child.matches("mo") && BREAKS.test(child.textContent ?? "");
    piece.push(child);
    if (!isBreak) continue;
    // A sign at the end of a row would be spaced as a postfix.
    child.setAttribute("form", "infix");
    pieces.push([]);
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
  frame.replaceChildren(...pieces.flatMap(line));
}
