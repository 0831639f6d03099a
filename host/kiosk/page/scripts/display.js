// The language, text size and contrast, and the words in that language.

import { ENGLISH } from "./words-en.js";
import { JAPANESE } from "./words-ja.js";

/** @typedef {keyof typeof ENGLISH} Phrase */

export const display = { language: "en", textSize: "1", contrast: "normal" };

/** @param {Partial<typeof display>} changes */
export function setDisplay(changes) {
  Object.assign(display, changes);
  const root = document.documentElement;
  root.lang = display.language;
  root.dataset.contrast = display.contrast;
  root.style.setProperty("--text-size", display.textSize);
}

/**
 * @param {Phrase} phrase
 * @param {Record<string, string | number>} values
 */
export function say(phrase, values = {}) {
  const forms = (display.language === "ja" ? JAPANESE : ENGLISH)[phrase].split("|");
  const form = forms[values.count === 1 ? 0 : forms.length - 1];
  return form.replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
}

/** @param {number} milliseconds Since 1970. */
export function dateAndTime(milliseconds) {
  return new Date(milliseconds).toLocaleString(display.language, { dateStyle: "medium", timeStyle: "short" });
}

/** @param {number} seconds */
export function minutesAndSeconds(seconds) {
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}
