// Lets a screen be answered from the keyboard at once, wherever the focus is.

export const LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
/** @type {Record<string, number | undefined>} */
const ARROWS = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 };

/**
 * Focuses the control that a new screen asks for, if it is in view: an on-screen keyboard would scroll past a long
 * question to reach it. From the heading, a screen reader announces the screen and Tab goes on to its first control.
 * @param {HTMLElement} screen
 */
export function focusFirst(screen) {
  const control = /** @type {HTMLElement | null} */ (screen.querySelector("[data-focus]"));
  const heading = /** @type {HTMLElement} */ (screen.querySelector("h1"));
  heading.tabIndex = -1;
  (control && control.getBoundingClientRect().top < innerHeight ? control : heading).focus({ preventScroll: true });
}

/**
 * The Latin letter that is printed on a key. A Latin layout types it, wherever the key is. Any other layout, and an
 * input method, types something else, and the letter is that of the Latin layout beneath.
 * @param {KeyboardEvent} event
 */
function letterOn({ key, keyCode, code }) {
  const typed = key.normalize("NFKC");
  if (/^[ -~\p{sc=Latin}]$/u.test(typed)) return typed.toUpperCase();
  // Only the old key code follows that layout, as on an Arabic keyboard that is also AZERTY.
  return LETTERS[keyCode - "A".charCodeAt(0)] ?? /^Key([A-Z])$/.exec(code)?.[1];
}

/** @param {KeyboardEvent} event */
export function answerByKey(event) {
  const { key, target } = event;
  if (event.ctrlKey || event.altKey || event.metaKey || !(target instanceof Element)) return;
  const front = /** @type {Element} */ (document.querySelector("dialog") ?? document.querySelector("main"));
  const options = [...front.querySelectorAll(".options:not([data-part]) input")];
  // An input method's first key is called Process, and one key of an Arabic keyboard types two letters.
  const isTyping = /^(\S|\P{ASCII}+|Process|Dead|Unidentified)$/u.test(key);
  if (options.length === 0) {
    // A box beneath a notice does not ask for the focus, so what was meant for the last question stays out of it.
    const box = front.querySelector(":is(#reply, #passphrase, .panel #examinee)[data-focus], .part:placeholder-shown");
    if (isTyping && box instanceof HTMLElement && !target.matches("input, select")) box.focus();
    return;
  }
  const isMirrored = /Left|Right/.test(key) && getComputedStyle(options[0]).direction === "rtl";
  const step = (ARROWS[key] ?? 0) * (isMirrored ? -1 : 1);
  // An enlarged picture, or anything else that is too wide, scrolls by the arrow keys.
  if (step ? target.matches(".frame, .scrolls, .passage") : !isTyping) return;
  // Among checkboxes an arrow only moves, and Space ticks.
  const isSeveral = options[0].matches("[type=checkbox]");
  const current = options.findIndex((option) => option.matches(isSeveral ? ":focus" : ":checked"));
  const stepped = (/** @type {number} */ by) =>
    options.at((current < 0 && by < 0 ? -1 : current + by) % options.length);
  const option = step ? stepped(step) : options[[...LETTERS].indexOf(letterOn(event) ?? "")];
  if (option instanceof HTMLInputElement) {
    event.preventDefault();
    option.focus();
    if (!isSeveral || !(step || event.repeat)) option.click();
  }
}
