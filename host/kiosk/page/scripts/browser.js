// What the page needs of a browser.

/** The names of what this one lacks. The oldest that have it all are in the phrase `tooOldText`. */
export function lacking() {
  const needs = {
    WebAssembly: "WebAssembly" in window,
    "<dialog>": "HTMLDialogElement" in window,
    // Safari 15 lacks this, and with it the policy that lets a page compile WebAssembly.
    "AbortSignal.timeout": "AbortSignal" in window && "timeout" in AbortSignal,
    ":focus-visible": CSS.supports("selector(:focus-visible)"),
    // Over plain HTTP no browser has them, and the page does without.
    "Web Locks": !isSecureContext || Boolean(navigator.locks),
  };
  return Object.entries(needs).flatMap(([name, isThere]) => (isThere ? [] : [name]));
}
