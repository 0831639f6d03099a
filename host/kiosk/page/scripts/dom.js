// Builds elements. Strings only ever become text nodes, so nothing that a user wrote can be markup.

import { LANGUAGES, unmarked, withLanguages } from "./bidi.js";

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: Event) => unknown)>} Attributes */
/** @typedef {"good" | "caution" | "serious" | "plain"} Tone */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes A function listens for the event of that name.
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false && value !== undefined) element.setAttribute(name, unmarked(String(value)));
  }
  for (const child of children) {
    if (typeof child === "string") element.append(withLanguages(child));
    else if (child) element.append(child);
  }
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @param {Attributes} attributes
 * @param {string} path
 */
export function drawing(attributes, path) {
  const create = (/** @type {string} */ tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);
  return fill(create("svg"), attributes, [fill(create("path"), { d: path }, [])]);
}

const RING = "M12 3a9 9 0 1 0 0 18a9 9 0 0 0 0-18";
const ICONS = {
  back: "M19 12H5M11 6l-6 6l6 6",
  check: "M5 12.5l4.5 4.5L19 7",
  clock: `${RING}M12 7v5l3 2`,
  cross: "M6 6l12 12M18 6L6 18",
  down: "M12 5v14M6 13l6 6l6-6",
  flag: "M5 21V4h14l-3 4.5l3 4.5H5",
  grid: "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h6v6h-6z",
  info: `${RING}M12 11v5M12 8v.01`,
  lock: "M5 11h14v10H5zM8 11V7a4 4 0 0 1 8 0v4M12 15v2",
  minus: `${RING}M8 12h8`,
  next: "M5 12h14M13 6l6 6l-6 6",
  pause: "M9 5v14M15 5v14",
  person: "M12 4a4 4 0 1 0 0 8a4 4 0 0 0 0-8M4 21c0-8 16-8 16 0",
  play: "M7 4l13 8l-13 8z",
  plus: `${RING}M8 12h8M12 8v8`,
  save: "M12 4v11M7 10l5 5l5-5M5 20h14",
  tablet: "M5 3h14v18H5zM11 18h2",
  text: "M2 19L8 5l6 14M4 14.5h8M22 12v7M19 12a3 3.5 0 1 0 0 7a3 3.5 0 0 0 0-7",
  up: "M12 19V5M6 11l6-6l6 6",
  warning: "M12 3L2 20h20zM12 10v4M12 17v.01",
};

/** @typedef {keyof typeof ICONS} Icon */

/** @param {Icon} name */
export function icon(name) {
  const classes = name === "back" || name === "next" ? "icon pointing" : "icon";
  return drawing({ class: classes, viewBox: "0 0 24 24", "aria-hidden": true }, ICONS[name]);
}

/**
 * @param {string} label
 * @param {() => unknown} click
 * @param {string} [kind] A class: primary, danger or plain.
 * @param {Icon} [symbol]
 */
export function button(label, click, kind, symbol) {
  return h("button", { type: "button", class: kind, click }, symbol && icon(symbol), label);
}

/**
 * @param {Tone} tone
 * @param {string} text
 */
export function notice(tone, text) {
  /** @type {Record<Tone, Icon>} */
  const symbols = { good: "check", caution: "warning", serious: "warning", plain: "info" };
  return h("div", { class: `notice tone-${tone}` }, icon(symbols[tone]), h("p", {}, text));
}

/**
 * A card in the middle of the screen, under an emblem and a heading.
 * @param {{ symbol: Icon, tone?: Tone, title: Child, text?: string, wide?: boolean }} lead
 * @param {Child[]} children
 */
export function panel({ symbol, tone = "plain", title, text, wide }, ...children) {
  const lead = h(
    "div",
    { class: "lead stack tight" },
    h("div", { class: `emblem tone-${tone}` }, icon(symbol)),
    h("h1", {}, title),
    text !== undefined && h("p", { class: "muted" }, text),
  );
  return h("div", { class: wide ? "card panel wide" : "card panel" }, lead, ...children);
}

/** @param {([name: string, value: string] | false)[]} pairs */
export function facts(pairs) {
  const fact = (/** @type {[string, string]} */ [name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value));
  return h("dl", { class: "facts" }, ...pairs.map((pair) => pair && fact(pair)));
}

/** @param {string} title The exam's, which runs its way even if it starts with a foreign word. */
export function examTitle(title) {
  return h("bdi", LANGUAGES.exam, title);
}

/** Asks the browser to remember, correct and suggest nothing: it would help this examinee, and the next would see it. */
export const FORGETFUL = {
  autocomplete: "off",
  autocapitalize: "off",
  autocorrect: "off",
  spellcheck: "false",
  writingsuggestions: "false",
};

/**
 * A text box with its label.
 * @param {string} name
 * @param {string} label
 * @param {Attributes & { hint?: string }} options
 */
export function field(name, label, { hint, ...attributes } = {}) {
  const described = { "aria-describedby": hint && `${name}-hint` };
  // An id, a name or a passphrase may be in any script, whichever way the page runs.
  const written = { lang: LANGUAGES.exam.lang, dir: "auto" };
  const input = h("input", { id: name, type: "text", ...written, ...FORGETFUL, ...described, ...attributes });
  const help = hint !== undefined && h("p", { id: `${name}-hint`, class: "muted small" }, hint);
  return { input, box: h("div", { class: "field" }, h("label", { for: name }, label), input, help) };
}

/**
 * A radio button or checkbox that is a whole card.
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function choice(attributes, ...children) {
  return h("label", { class: "choice" }, h("input", { type: "radio", ...attributes }), ...children);
}
