// Keeps the second half of a double tap, or of a double Enter, off whatever the first half brought up.

/** What operating systems allow between the halves of a double click. */
export const GUARD_MILLISECONDS = 500;

let guardTimer = 0;

/** Called whenever a screen or a dialog comes or goes. The style sheet lets no tap through until it has settled. */
export function raiseGuard() {
  document.documentElement.classList.add("settling");
  clearTimeout(guardTimer);
  guardTimer = window.setTimeout(lowerGuard, GUARD_MILLISECONDS);
}

export function lowerGuard() {
  document.documentElement.classList.remove("settling");
}

/**
 * Drops an Enter that is held down or comes too soon. Any other key lowers the guard, as the screen has been seen.
 * @param {KeyboardEvent} event
 */
export function guardEnter(event) {
  const isHeldDown = event.repeat && !(event.target instanceof HTMLTextAreaElement);
  if (event.key !== "Enter") lowerGuard();
  else if (isHeldDown || document.documentElement.classList.contains("settling")) event.preventDefault();
}
