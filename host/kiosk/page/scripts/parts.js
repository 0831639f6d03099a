// Gaps in a question's text and rows to match: a small control for each part of the answer.

import { asciiDigits, runsAgainst } from "./bidi.js";
import { ownWriting, say, sayOfEach } from "./display.js";
import { FORGETFUL, h } from "./dom.js";
import { LETTERS } from "./keys.js";
import { optionList, tickingHint } from "./options.js";

/** @import { Painter } from "./content.js" */
/** @import { Attributes } from "./dom.js" */
/** @import { Option, Parts } from "./engine.js" */
/** @typedef {{ element: HTMLElement, read: () => string }} Control */

/** A closed menu may cut off an option that is longer than this. */
const MENU_CHARACTERS = 32;

/**
 * Whether a menu, which holds only a line of text, cannot show them all.
 * @param {Option[]} options
 */
function needsLegend(options) {
  /** @type {(node: Option["content"][number]) => boolean} */
  const isText = (node) =>
    typeof node === "string" || (node[0] === "p" && node.slice(2).every((it) => typeof it === "string"));
  return options.some(({ content, text }) => text.length > MENU_CHARACTERS || !content.every(isText));
}

/**
 * @param {Painter} painter
 * @param {Parts} answer
 * @param {number} place
 * @param {string} line
 * @param {Attributes} name What a screen reader calls it.
 * @returns {Control}
 */
function partControl(painter, { arrangement, lists, parts }, place, line, name) {
  const { input, list, most } = parts[place];
  const blank = arrangement === "gaps" ? `(${place + 1})` : "";
  if (input !== "options") {
    const typed = { type: "text", placeholder: blank || " ", enterkeyhint: "next", ...FORGETFUL };
    const element = h("input", {
      class: "part",
      ...typed,
      ...(input === "number" ? painter.numeric : painter.written),
      ...name,
    });
    element.value = line;
    return { element, read: () => element.value };
  }
  const options = lists[list];
  if (most > 1) {
    const control = optionList(painter, { options, most, line, name: `part-${place}` }, { ...name, "data-part": true });
    control.element.prepend(
      h("p", { class: "muted small", ...ownWriting() }, `${blank} ${tickingHint(options, most)}`.trim()),
    );
    return control;
  }
  const isLettered = needsLegend(options);
  const { lang, dir } = painter.written;
  const directionOf = (/** @type {string} */ text) => (runsAgainst(text, dir) === (dir === "rtl") ? "ltr" : "rtl");
  const element = h(
    "select",
    // Some browsers give a closed menu one direction, whatever its option's.
    { class: "part", lang, dir: directionOf(options.map(({ text }) => text).join("")), ...name },
    h("option", { value: "", ...ownWriting() }, blank || say("choose")),
    ...options.map(({ text }, at) =>
      h("option", { value: LETTERS[at], dir: directionOf(text) }, isLettered ? `${LETTERS[at]}: ${text}` : text),
    ),
  );
  element.value = line;
  return { element, read: () => element.value };
}

/**
 * The options in full, for each list that its menus cannot show.
 * @param {Painter} painter
 * @param {Parts} answer
 */
function legends(painter, { arrangement, lists, parts }) {
  return lists.flatMap((options, list) => {
    const numbers = parts.flatMap((it, place) =>
      it.input === "options" && it.list === list && it.most === 1 ? [place + 1] : [],
    );
    if (numbers.length === 0 || !needsLegend(options)) return [];
    const isForAll = arrangement !== "gaps" || numbers.length === parts.length;
    const title = isForAll ? say("options") : sayOfEach("optionsFor", numbers);
    const rows = options.map(({ content }, place) =>
      h("li", {}, h("span", { class: "letter" }, LETTERS[place]), painter.block(content)),
    );
    return [
      h("div", { class: "legend stack tight" }, h("h2", {}, title), h("ul", { dir: painter.written.dir }, ...rows)),
    ];
  });
}

/**
 * Makes Enter go on to the next part that is blank, so that it confirms only a whole answer.
 * @param {Control[]} controls
 */
function enterMovesOn(controls) {
  for (const [place, { element }] of controls.entries()) {
    element.addEventListener("keydown", (event) => {
      // Safari ends a composition before the Enter that confirms it, which only its key code then gives away.
      if (event.key !== "Enter" || event.isComposing || event.keyCode === 229) return;
      if (event.target instanceof HTMLButtonElement) return;
      const onward = [...controls.slice(place + 1), ...controls.slice(0, place + 1)];
      const blank = onward.find(({ read }) => read().trim() === "")?.element;
      if (!blank) return;
      event.preventDefault();
      (blank.querySelector("input") ?? blank).focus();
    });
  }
}

/**
 * Marks the gaps that may be why a reply was refused as no number, goes to the first, and says which they are.
 * The module refuses a reply as a whole, so these are the gaps that hold anything but a plain decimal.
 * @param {Parts["parts"]} parts
 * @param {Control[]} controls
 */
function markDoubtful(parts, controls) {
  const typed = (/** @type {number} */ place) => asciiDigits(controls[place].read()).normalize("NFKC").trim();
  // A gap for text is refused only for a number whose comma could be read in two ways.
  const numeric = [...parts.keys()].filter((place) =>
    parts[place].input === "number" ? typed(place) !== "" : /^[-−+]?[\d.]+,[\d.,]+$/.test(typed(place)),
  );
  const odd = numeric.filter((place) => !/^[-−+]?\d+(\.\d+)?$/.test(typed(place)));
  const places = odd.length > 0 ? odd : numeric;
  if (places.length === 0) return "";
  for (const { element } of controls) element.removeAttribute("aria-invalid");
  for (const place of places) {
    const { element } = controls[place];
    element.setAttribute("aria-invalid", "true");
    element.addEventListener("input", () => element.removeAttribute("aria-invalid"), { once: true });
  }
  controls[places[0]].element.focus();
  return sayOfEach(
    "checkGaps",
    places.map((place) => place + 1),
  );
}

/**
 * @param {Painter} painter
 * @param {Parts} answer
 * @param {string[]} lines What has been entered for each part.
 */
export function partControls(painter, answer, lines) {
  const { arrangement, parts } = answer;
  const isGaps = arrangement === "gaps";
  const controls = parts.map(({ input }, place) => {
    const gap = say(input === "number" ? "numberGap" : "gap", { number: place + 1, count: parts.length });
    const name = isGaps ? { "aria-label": gap } : { "aria-labelledby": `prompt-${place}` };
    return partControl(painter, answer, place, lines[place] ?? "", name);
  });
  enterMovesOn(controls);
  const row = (/** @type {Control} */ { element }, /** @type {number} */ place) => {
    const prompt = arrangement === "match" ? parts[place].prompt : [String(place + 1)];
    return h("li", {}, painter.block(prompt, { id: `prompt-${place}` }), element);
  };
  const numbers = parts.flatMap(({ input }, place) => (isGaps && input === "number" ? [place + 1] : []));
  const hints = [
    say(isGaps ? "fillGaps" : "matchEach", { count: parts.length }),
    numbers.length > 0 && sayOfEach("numberGaps", numbers),
  ];
  return {
    gap: isGaps ? (/** @type {number} */ place) => controls[place]?.element : undefined,
    markDoubtful: isGaps ? () => markDoubtful(parts, controls) : undefined,
    elements: [
      ...legends(painter, answer),
      !isGaps && h("ul", { class: "pairs", dir: painter.written.dir }, ...controls.map(row)),
    ],
    hint: hints.filter(Boolean).join(say("betweenSentences")),
    read: () => controls.map(({ read }) => read()),
  };
}
