// Starts the page, draws the screen that is due, and keeps the clock.

import { App, NotSaved } from "./app.js";
import { bar, drawTimer } from "./bar.js";
import { deskScreen } from "./desk.js";
import { say, setDisplay } from "./display.js";
import { button, h, panel } from "./dom.js";
import { Engine, Refusal } from "./engine.js";
import { deviceCheckScreen, lockScreen } from "./entrance.js";
import { examineeScreen } from "./examinee.js";
import { closeDialogs, showRefusal } from "./forms.js";
import { chooseByLetter } from "./question.js";
import { claim, Shelf } from "./storage.js";

const TICK_MILLISECONDS = 500;
/** The proctor's screen closes when it has been left alone for this long. */
const DESK_MILLISECONDS = 60_000;
const SCREENS = { locked: lockScreen, deviceCheck: deviceCheckScreen, desk: deskScreen, examinee: examineeScreen };

let stopped = false;

/**
 * @param {HTMLElement} header
 * @param {HTMLElement} screen
 */
function put(header, screen) {
  document.querySelector("header")?.replaceWith(header);
  document.querySelector("main")?.replaceChildren(screen);
  // From the heading, a screen reader announces the new screen and Tab goes on to its first control.
  const heading = /** @type {HTMLElement} */ (screen.querySelector("h1"));
  heading.tabIndex = -1;
  heading.focus({ preventScroll: true });
}

/**
 * Shows why the page cannot go on. Nothing is drawn or stored after this.
 * @param {"otherTab" | "noStorage" | "notSaved" | "failed"} reason
 * @param {unknown} [detail]
 */
function stop(reason, detail) {
  if (stopped) return;
  stopped = true;
  closeDialogs();
  const screen = panel(
    { symbol: "warning", tone: "serious", title: say(`${reason}Title`), text: say(`${reason}Text`) },
    detail !== undefined && h("p", { class: "code muted", lang: "en" }, String(detail)),
    button(say("tryAgain"), () => location.reload(), "primary"),
  );
  put(h("header", { hidden: true }), screen);
}

/** @param {App} app */
function draw(app) {
  if (stopped) return;
  const staysAtDesk = app.view === "desk" && document.querySelector(".desk") !== null;
  put(bar(app), SCREENS[app.view](app));
  drawTimer(app);
  if (!staysAtDesk) scrollTo(0, 0);
}

/** @param {App} app */
function keepTime(app) {
  let touched = performance.now();
  for (const event of ["pointerdown", "keydown", "input"]) addEventListener(event, () => (touched = performance.now()));
  /** @type {Promise<WakeLockSentinel | undefined> | undefined} */
  let awake;
  // The browser releases a wake lock whenever the page is hidden.
  document.addEventListener("visibilitychange", () => (awake = undefined));

  setInterval(async () => {
    if (stopped) return;
    if (app.view === "desk" && app.about.sealed && performance.now() - touched > DESK_MILLISECONDS) {
      closeDialogs();
      app.show("examinee");
    }
    if (app.isAsking) {
      awake ??= navigator.wakeLock?.request("screen").catch(() => undefined);
    } else {
      void awake?.then((lock) => lock?.release());
      awake = undefined;
    }
    const wasWriting = app.screen.kind === "writing";
    if (await app.tick()) {
      // The examinee may have been about to hand in.
      if (wasWriting && app.view === "examinee") closeDialogs();
      app.draw();
    } else if (!stopped) drawTimer(app);
  }, TICK_MILLISECONDS);
}

/** @param {App} app */
async function install(app) {
  app.installed = Boolean((await navigator.serviceWorker?.getRegistration().catch(() => undefined))?.active);
  // With no network this fails, and the copy already installed goes on serving.
  navigator.serviceWorker?.register("worker.js").catch(() => undefined);
  void navigator.serviceWorker?.ready.then(() => {
    if (app.installed) return;
    app.installed = true;
    if (app.view === "locked" && !document.querySelector("input")?.value) app.draw();
  });
}

async function start() {
  setDisplay({
    language: /^ja\b/i.test(document.documentElement.lang) ? "ja" : "en",
    contrast: matchMedia("(prefers-contrast: more)").matches ? "high" : "normal",
  });
  const embedded = (/** @type {string} */ id) => document.getElementById(id)?.textContent ?? "";
  const engine = await Engine.compile(embedded("module"));
  const about = engine.load(JSON.parse(embedded("contents")));
  /** @type {App} */
  let app;
  try {
    if (!(await claim(about.bank))) return stop("otherTab");
    const shelf = await Shelf.open(about);
    // A full device must still give up its results, so room for a sitting is proved only when one starts.
    if ((await shelf.journal()).records.length === 0) await shelf.proveRoom();
    app = new App(engine, about, shelf, () => draw(app));
    [app.check, app.otherExams] = await Promise.all([shelf.deviceCheck(), shelf.otherExams()]);
  } catch (error) {
    return stop("noStorage", error);
  }
  // Asks the browser not to clear the answers when space runs short.
  navigator.storage?.persist().catch(() => undefined);
  if (document.querySelector("link[rel=manifest]")) await install(app);

  addEventListener("keydown", chooseByLetter);
  addEventListener("beforeunload", (event) => !stopped && app.isAsking && event.preventDefault());
  keepTime(app);
  app.show(app.check && !app.check.passed ? "deviceCheck" : "locked");
}

addEventListener("error", ({ message }) => stop("failed", message));
addEventListener("unhandledrejection", ({ reason }) => {
  if (reason instanceof Refusal) showRefusal(reason);
  else if (reason instanceof NotSaved) stop("notSaved", reason.message);
  else stop("failed", reason);
});
// A page brought back by the Back button would still be unlocked.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
start().catch((error) => stop("failed", error));
