// Keeps a class's screen up to date. Only what has changed is replaced, so a click or the focus is not lost.

import { ask, pause, the } from "./requests.js";

const REFRESH_MILLISECONDS = 700;

/**
 * Makes `own` like `theirs`. A child is matched by its id, or else by its place.
 * @param {Element} own
 * @param {Element} theirs
 */
function update(own, theirs) {
  if (own.isEqualNode(theirs)) return;
  const hasText = (/** @type {Element} */ it) => [...it.childNodes].some((node) => node.nodeValue?.trim());
  if (!own.cloneNode().isEqualNode(theirs.cloneNode()) || hasText(own) || hasText(theirs)) {
    return own.replaceWith(theirs.cloneNode(true));
  }
  const ids = new Set([...theirs.children].map((child) => child.id));
  for (const child of [...own.children]) if (child.id && !ids.has(child.id)) child.remove();
  for (const [place, child] of [...theirs.children].entries()) {
    const there = own.children[place];
    if (there?.id === child.id) update(there, child);
    else own.insertBefore(child.cloneNode(true), there ?? null);
  }
  while (own.children.length > theirs.children.length) own.lastElementChild?.remove();
}

async function refresh() {
  const live = document.querySelector("#live");
  if (!live) return;
  const html = await ask(location.href, {}, false).catch(() => "");
  const theirs = new DOMParser().parseFromString(html, "text/html").querySelector("#live");
  if (!live.isConnected) return;
  the("#stale").hidden = theirs !== null;
  live.toggleAttribute("hidden", theirs === null);
  const focused = document.activeElement?.id;
  if (theirs) update(live, theirs);
  if (focused && document.activeElement === document.body) document.getElementById(focused)?.focus();
}

void (async () => {
  for (;;) await pause(REFRESH_MILLISECONDS).then(refresh);
})();
