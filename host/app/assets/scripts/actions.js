// Goes from screen to screen and carries out actions without loading the page again, so that long work can be watched.

import { prepare } from "./controls.js";
import { complain, element, tell } from "./notices.js";
import { ask, phrase, post, the } from "./requests.js";
import { isAllSaved } from "./saving.js";

let isBusy = false;
let latestVisit = 0;

/**
 * Shows a screen. The empty address is the present one, which then keeps its place and its focus.
 * @param {string} address
 * @param {boolean} isNew Whether it goes into the history.
 */
export async function show(address, isNew = true) {
  const [visit, isRefresh] = [(latestVisit += 1), address === ""];
  const html = await ask(address || location.href, {}, true).catch(() => undefined);
  if (html === undefined)
    return complain({ text: phrase("unreachable"), field: "", remedy: null, is_conflict: false }, null);
  if (visit !== latestVisit) return;
  const page = new DOMParser().parseFromString(html, "text/html");
  const [focused, opened] = [document.activeElement?.id, [...document.querySelectorAll("details[open]")]];
  the("#screen").replaceWith(the("#screen", page));
  document.title = page.title;
  const heading = the("h1");
  const start = prepare() ?? heading;
  if (isRefresh) {
    for (const { id } of opened) document.getElementById(id)?.setAttribute("open", "");
    return (document.getElementById(focused ?? "") ?? heading).focus({ preventScroll: true });
  }
  if (isNew && new URL(address, location.href).href !== location.href) history.pushState(null, "", address);
  scrollTo(0, 0);
  start.focus();
}

/** @param {string} address */
async function go(address) {
  if (!(await isAllSaved()) && !confirm(phrase("leave"))) return;
  tell([]);
  await show(address);
}

/**
 * @param {string} address
 * @param {HTMLFormElement | null} form
 * @param {() => FormData} body
 */
export async function act(address, form, body = () => new FormData(form ?? undefined)) {
  if (isBusy) return;
  isBusy = true;
  try {
    if (!(await isAllSaved()) && !form?.matches("[data-pending]") && !confirm(phrase("leave"))) return;
    const done = await post(address, body(), true);
    complain(done.refused, form);
    if (done.refused?.is_conflict) await show("");
    if (done.refused) return;
    if (typeof done.go === "string") await show(done.go);
    if (done.download) element("a", { href: done.download, download: "" }).click();
    tell(done.said ?? [], done.undo);
  } finally {
    isBusy = false;
  }
}

addEventListener("click", (event) => {
  const control = /** @type {Element} */ (event.target).closest("a, button");
  if (control instanceof HTMLAnchorElement) {
    if (control.hasAttribute("download") || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    void go(control.href);
  } else if (control instanceof HTMLButtonElement) {
    const { action, repeats, language, print, asks } = control.dataset;
    if (asks && !confirm(asks)) return;
    // The second click of two would land on whatever has moved into the first one's place.
    if (action && (event.detail < 2 || repeats !== undefined)) void act(action, control.form);
    if (print !== undefined) /** @type {HTMLIFrameElement} */ (the("iframe")).contentWindow?.print();
    if (!language) return;
    document.cookie = `thetabox-language=${language}; path=/; max-age=31536000; samesite=strict`;
    void isAllSaved().then(() => location.reload());
  }
});

addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  const address = form.getAttribute("action");
  if (address === null) return;
  event.preventDefault();
  if (form.matches(".finder")) void go(`${address}&find=${encodeURIComponent(String(new FormData(form).get("find")))}`);
  else if (!form.matches("[data-saves]")) void act(address, form);
});

addEventListener("popstate", () => void isAllSaved().then(() => show(location.href, false)));
prepare()?.focus();
