// Text in two languages at once. A string carries Unicode's isolates around each foreign part, which keep its order
// anywhere. As an element's child, such a part also gets its `lang`.

/** @typedef {{ lang: string, dir: "ltr" | "rtl" }} Writing The attributes of text in one language. */
/**
 * @typedef {{ language: string, name: string, direction: Writing["dir"], below: Record<string, string>,
 *   phrases: Record<string, Record<string, string> | undefined> }} Translation
 */

/** @type {{ exam: Writing, first: string, translations: Translation[] }} English is the first translation. */
export const LANGUAGES = JSON.parse(document.getElementById("words")?.textContent ?? "");

/** An invisible separator beside each isolate tells these from any that an author typed. */
const [EXAMS_START, ENGLISH_START, FOREIGN_END] = ["\u2068\u2063", "\u2066\u2063", "\u2063\u2069"];
const FOREIGN_MARK = new RegExp(`(${EXAMS_START}|${ENGLISH_START}|${FOREIGN_END})`);
/** The blocks that Unicode keeps for right-to-left scripts. */
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;

/**
 * Marks a name, an id or other text that came with the exam.
 * @param {string} text
 */
export function ofExam(text) {
  // ASCII has the same glyphs in any language, and only a mirrored page could reorder it.
  const isPlain = document.dir !== "rtl" && /^[ -~]*$/.test(text);
  return isPlain || !text ? text : EXAMS_START + text + FOREIGN_END;
}

/** @param {string} text */
export function inEnglish(text) {
  return text.trim() ? ENGLISH_START + text + FOREIGN_END : text;
}

/** @param {string} text */
export function unmarked(text) {
  return text.replace(new RegExp(FOREIGN_MARK, "g"), "");
}

/**
 * The text, with an element for each marked part.
 * @param {string} text
 */
export function withLanguages(text) {
  if (!FOREIGN_MARK.test(text)) return text;
  // One element holds it all, or a button would space out its parts.
  const whole = document.createElement("span");
  /** @type {HTMLElement} */
  let open = whole;
  for (const piece of text.split(FOREIGN_MARK)) {
    if (piece === FOREIGN_END) open = open.parentElement ?? whole;
    else if (piece !== EXAMS_START && piece !== ENGLISH_START) open.append(piece);
    else {
      open = open.appendChild(document.createElement("bdi"));
      open.lang = piece === ENGLISH_START ? "en" : LANGUAGES.exam.lang;
    }
  }
  return whole;
}

/**
 * Whether a text has no letter that runs in `direction`, and would be garbled by it: `-3` would show as `3-`.
 * Left to right is also the direction of an exam that names no language, so most letters are enough to overrule that.
 * @param {string} text
 * @param {Writing["dir"]} direction
 */
export function runsAgainst(text, direction) {
  const letters = text.match(/\p{L}/gu) ?? [];
  const leftward = letters.filter((letter) => RIGHT_TO_LEFT.test(letter)).length;
  return direction === "rtl" ? leftward === 0 : leftward > letters.length / 2;
}

/**
 * Turns the digits and the decimal point of Arabic, Persian and Urdu keyboards into ASCII.
 * @param {string} text
 */
export function asciiDigits(text) {
  // Each set of digits starts at a multiple of 16.
  const digits = text.replace(/[\u0660-\u0669\u06f0-\u06f9]/g, (digit) => String(digit.charCodeAt(0) % 16));
  return digits.replaceAll("\u066b", ".").replace(/[\u061c\u200e\u200f]/g, "");
}
