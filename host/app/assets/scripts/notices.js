// Says what an action did, and what is wrong with a form.

import { phrase, the } from "./requests.js";

/** @import { Complaint } from "./requests.js" */

/**
 * @template {keyof HTMLElementTagNameMap} Name
 * @param {Name} name
 * @param {Partial<HTMLElementTagNameMap[Name]>} properties
 * @param {Node[]} children
 */
export function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

/** @param {Complaint} complaint */
function wording({ text, remedy }) {
  const link = remedy ? [element("a", { textContent: remedy[0], href: remedy[1] })] : [];
  return [element("p", { textContent: text }), ...link];
}

/**
 * Takes the place of the last message.
 * @param {Node[]} lines
 * @param {string} tone
 * @param {Node[]} buttons
 */
function announce(lines, tone, buttons = []) {
  const close = element("button", { textContent: phrase("close"), className: "plain", onclick: () => tell([]) });
  const text = element("div", { className: "lines", tabIndex: 0 }, ...lines);
  const card = element("div", { className: `card tinted tone-${tone}` }, text, ...buttons, close);
  the("#said").replaceChildren(...(lines.length > 0 ? [card] : []));
}

/**
 * @param {string[]} lines
 * @param {string | null} [undo]
 */
export function tell(lines, undo) {
  const button = element("button", { textContent: phrase("undo") });
  button.dataset.action = `undo?id=${undo}`;
  const paragraphs = lines.map((line) => element("p", { textContent: line }));
  announce(paragraphs, "plain", undo ? [button] : []);
}

/**
 * Shows a complaint in its form, or for the whole screen if that has no place for one. With none, it clears the form's.
 * @param {Complaint | null | undefined} complaint
 * @param {HTMLFormElement | null} form
 * @param {Node[]} buttons
 */
export function complain(complaint, form, buttons = []) {
  const place = form?.querySelector(".problem");
  if (!form || !place) return complaint ? announce(wording(complaint), "serious") : undefined;
  // A screen reader would say it again at each keystroke.
  if (place.firstChild?.textContent !== complaint?.text || buttons.length > 0) {
    place.replaceChildren(...(complaint ? wording(complaint) : []), ...buttons);
  }
  markField(form, complaint?.field ?? "");
}

/**
 * @param {HTMLFormElement} form
 * @param {string} name
 */
export function markField(form, name) {
  for (const field of form.querySelectorAll("[aria-invalid]")) field.removeAttribute("aria-invalid");
  const field = form.querySelector(`:is(input, textarea, select)[name="${CSS.escape(name)}"]:enabled`);
  field?.setAttribute("aria-invalid", "true");
  field?.closest("details")?.setAttribute("open", "");
}
