// Talks to the office, and shows how long work is going.

/** @typedef {{ text: string, field: string, remedy: [string, string] | null, is_conflict: boolean }} Complaint */
/**
 * What to do once an action is over. `reply.rs` says what each field is.
 * @typedef {{ go?: string | null, download?: string | null, said?: string[], undo?: string | null,
 *   set?: Record<string, string>, parts?: Record<string, string>, problem?: Complaint | null,
 *   refused?: Complaint | null, isUnreachable?: boolean }} Done
 */

/** Work that ends sooner than this is not worth a dialog. */
const QUIET_MILLISECONDS = 400;
const POLL_MILLISECONDS = 200;

/**
 * An element that the page is known to have.
 * @template {Element} [T=HTMLElement]
 * @param {string} selector
 * @param {ParentNode} within
 */
export function the(selector, within = document) {
  return /** @type {T} */ (within.querySelector(selector));
}

/** @type {(name: string) => string} */
export const phrase = (name) => document.body.dataset[name] ?? "";

/** @type {(milliseconds: number) => Promise<void>} */
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * Shows a request's progress, with a way to cancel it, until it is `over`.
 * @param {string} work
 * @param {AbortSignal} over
 */
async function followWork(work, over) {
  await pause(QUIET_MILLISECONDS);
  if (over.aborted) return;
  const dialog = /** @type {HTMLDialogElement} */ (the("#working"));
  const [title, bar] = [the("h2", dialog), the("progress", dialog)];
  the("button", dialog).onclick = () => post(`cancel?work=${work}`, new FormData());
  over.addEventListener("abort", () => dialog.close());
  dialog.showModal();
  while (!over.aborted) {
    const asking = fetch(`progress?work=${work}`).then((response) => response.json());
    const { name, done = null } = await asking.catch(() => ({}));
    title.textContent = name || (title.dataset.usual ?? "");
    if (done === null) bar.removeAttribute("value");
    else bar.setAttribute("value", done);
    await pause(POLL_MILLISECONDS);
  }
}

/**
 * The text of the office's answer.
 * @param {string} address
 * @param {RequestInit} request
 * @param {boolean} isWatched
 */
export async function ask(address, request, isWatched) {
  const [work, over] = [crypto.randomUUID(), new AbortController()];
  if (isWatched) void followWork(work, over.signal);
  try {
    const response = await fetch(address, { ...request, headers: { "X-Work": work } });
    // An office that was started again has another address, even on the same port.
    if (response.status === 403) throw new Error(await response.text());
    return await response.text();
  } finally {
    over.abort();
  }
}

/**
 * @param {string} address
 * @param {FormData} body
 * @returns {Promise<Done>}
 */
export async function post(address, body, isWatched = false) {
  // A form with no parts is not one that the office reads.
  body.append("sent", "");
  const refusal = (/** @type {string} */ text) => ({ refused: { text, field: "", remedy: null, is_conflict: false } });
  const answer = await ask(address, { method: "POST", body }, isWatched).catch(() => undefined);
  if (answer === undefined) return { ...refusal(phrase("unreachable")), isUnreachable: true };
  return answer.startsWith("{") ? JSON.parse(answer) : refusal(answer);
}
