// The language, text size and contrast, and the words in that language. They are in host/office/assets/languages.

import { inEnglish, LANGUAGES, ofExam } from "./bidi.js";

/** @import { Writing } from "./bidi.js" */
/** @typedef {PhraseName} Phrase `tests/browser/run lint` declares these from the English file. */

/** The placeholders that stand for text in the exam's language. */
const EXAMS_VALUES = ["bank", "grade", "id", "name", "score", "text", "title"];

export const display = { language: LANGUAGES.first, textSize: "1", contrast: "normal" };

/** @param {string} language A sitting may have kept one that this copy of the page lacks. */
function translationOf(language) {
  const find = (/** @type {string} */ tag) => LANGUAGES.translations.find((it) => it.language === tag);
  return find(language) ?? find(LANGUAGES.first) ?? LANGUAGES.translations[0];
}

/** @returns {Writing} The attributes of the page's own words. */
export function ownWriting() {
  const { language, direction } = translationOf(display.language);
  return { lang: language, dir: direction };
}

/** The page is mirrored for a right-to-left exam in any language, and for right-to-left words in any exam. */
export function layoutDirection() {
  return LANGUAGES.exam.dir === "rtl" ? "rtl" : ownWriting().dir;
}

/** @param {Partial<typeof display>} changes */
export function setDisplay(changes) {
  Object.assign(display, changes);
  const [root, { lang, dir }] = [document.documentElement, ownWriting()];
  root.lang = display.language = lang;
  root.dir = layoutDirection();
  root.toggleAttribute("data-mirrored", root.dir !== dir);
  root.dataset.contrast = display.contrast;
  root.style.setProperty("--text-size", display.textSize);
}

/**
 * @param {Phrase} phrase
 * @param {Record<string, string | number>} values `count` also chooses the plural form.
 */
export function say(phrase, values = {}) {
  const own = translationOf(display.language);
  const { language, phrases } = own.phrases[phrase] ? own : LANGUAGES.translations[0];
  const forms = phrases[phrase] ?? { other: phrase };
  // Japanese has only `other`, which is also the safest form for a language that the browser does not know.
  const form = forms[new Intl.PluralRules([language, "ja"]).select(Number(values.count))] ?? forms.other;
  const text = form.replace(/\{(\w+)\}/g, (_, name) =>
    EXAMS_VALUES.includes(name) ? ofExam(String(values[name])) : String(values[name]),
  );
  return language === own.language ? text : inEnglish(text);
}

/**
 * Says a phrase about some gaps or questions.
 * @param {Phrase} phrase
 * @param {number[]} numbers
 */
export function sayOfEach(phrase, numbers) {
  return say(phrase, { count: numbers.length, list: numbers.join(say("betweenItems")) });
}

/** @param {string} lowest The grade that a score is under. */
export function gradeBelow(lowest) {
  const folded = lowest.normalize("NFKC").toLowerCase();
  const named = [translationOf(display.language), ...LANGUAGES.translations].find(({ below }) =>
    Object.keys(below).includes(folded),
  );
  return named ? ofExam(named.below[folded]) : say("below", { grade: lowest });
}

/** @param {number} milliseconds Since 1970. */
export function dateAndTime(milliseconds) {
  const style = /** @type {const} */ ({ dateStyle: "medium", timeStyle: "short", numberingSystem: "latn" });
  return new Date(milliseconds).toLocaleString(display.language, style);
}

/** @param {number} seconds */
export function minutesAndSeconds(seconds) {
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}
