// Installs the web app, and moves on to whatever the office has since put at its address, or says why not.

import { say } from "./display.js";
import { button, h, notice } from "./dom.js";

/** @import { App } from "./app.js" */
/**
 * The newest exam that the worker has, and the banks of all whose pages it keeps.
 * @typedef {{ bank: string, edition: string, title: string, kept: string[] }} Release
 */

/** Where a tab notes the edition that it went to open, so that it can never go round in circles. */
const FOLLOWED = "thetabox followed";
/** This page's edition, if it is a web app. */
const EDITION = document.querySelector("meta[name=edition]")?.getAttribute("content");

/** @type {{ release?: Release, search: "looking" | "upToDate" | "unreached" }} */
const webApp = { search: "looking" };

/** @param {App} app */
export function followUpdates(app) {
  const workers = navigator.serviceWorker;
  if (!EDITION || !workers) return;
  // A browser may take minutes to put a new worker in charge, and the old one can serve its page meanwhile.
  const askWorker = async () => {
    const registration = await workers.getRegistration();
    (registration?.waiting ?? registration?.active)?.postMessage("release");
  };
  const look = async () => {
    // With no network this fails, and the copy already installed goes on serving.
    webApp.search = await fetchNewest().then(
      () => "upToDate",
      () => "unreached",
    );
    await askWorker();
  };
  workers.onmessage = ({ data }) => {
    webApp.release = data;
    const isIdle = app.view === "locked" && !isHeldBack(app, data);
    if (data.edition !== EDITION && isIdle && sessionStorage.getItem(FOLLOWED) !== data.edition) {
      sessionStorage.setItem(FOLLOWED, data.edition);
      openExam(data);
    } else document.querySelector(".update")?.replaceWith(/** @type {HTMLElement} */ (updateNotice(app)));
  };
  workers.oncontrollerchange = askWorker;
  addEventListener("online", look);
  // An installed app is more often brought back than opened afresh.
  document.addEventListener("visibilitychange", () => !document.hidden && !app.isAsking && look());
  void askWorker().then(look, () => undefined);
}

async function fetchNewest() {
  const registration = await navigator.serviceWorker.register("worker.js");
  if (!registration.installing) await registration.update();
  const worker = registration.installing;
  if (worker) await new Promise((resolve) => (worker.onstatechange = resolve));
  if (worker?.state === "redundant") throw new Error("the app's files could not be fetched");
}

/**
 * Only this exam's page can export its results.
 * @param {App} app
 * @param {Release} release
 */
function isHeldBack({ about, hasRecords }, { bank }) {
  return bank !== about.bank && hasRecords;
}

/** @param {{ bank: string, edition?: string }} exam */
function openExam({ bank, edition = "" }) {
  location.replace(`./?exam=${bank}&edition=${edition}`);
}

/**
 * A way to another exam, if the web app has its page and nobody is sitting this one.
 * @param {App} app
 * @param {{ bank: string, title: string, edition?: string }} exam
 * @param {"openNewer" | "openOther"} phrase
 */
export function openButton(app, exam, phrase) {
  const canOpen = webApp.release?.kept.includes(exam.bank) && !app.sitting?.open;
  return (
    canOpen &&
    h(
      "div",
      { class: "row" },
      button(say(phrase, { title: exam.title }), () => openExam(exam)),
    )
  );
}

/** @param {App} app */
export function updateNotice(app) {
  const { release, search } = webApp;
  const says = () => {
    if (!release) return [notice("caution", say("offlineMissing"))];
    if (release.edition === EDITION) return [notice(search === "upToDate" ? "good" : "plain", say(search))];
    const why = say(isHeldBack(app, release) ? "heldBack" : "outOfDate", { title: release.title });
    return [notice("caution", why), openButton(app, release, "openNewer")];
  };
  return Boolean(EDITION) && h("div", { class: "update stack tight", role: "status" }, ...says());
}
