// The address of a page that came from a hub. It can have no service worker, so the browser's cache stands in.

/** @type {{ hub: { key: number[], edition: string } | null }} */
export const CONTENTS = JSON.parse(document.getElementById("contents")?.textContent ?? "");

/** Where a tab notes the edition that it went to fetch, so that it can never go round in circles. */
const FETCHED = "thetabox fetched";

/** A reload with the hub away ends at the browser's error page. From there, Back then leads to the cached page. */
export function leaveWayBack() {
  history.pushState(null, "", "/exam");
}

/** Loads the page again, without asking a hub that may be away. */
export function reopen() {
  if (CONTENTS.hub) location.replace("/");
  else location.reload();
}

/**
 * Goes to the page that the hub now has, unless that has been tried. Says whether it does.
 * @param {string} address
 * @param {string} edition
 */
export function fetchEdition(address, edition) {
  if (sessionStorage.getItem(FETCHED) === edition) return false;
  sessionStorage.setItem(FETCHED, edition);
  if (address !== location.origin) location.assign(address);
  else {
    history.replaceState(null, "", "/");
    location.reload();
  }
  return true;
}
