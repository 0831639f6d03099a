// Starts the page, draws the screen that is due, and keeps the clock.

import { App, NotSaved } from "./app.js";
import { bar, drawTimer } from "./bar.js";
import { lacking } from "./browser.js";
import { deskScreen } from "./desk.js";
import { say, setDisplay } from "./display.js";
import { button, h, panel } from "./dom.js";
import { Engine, Refusal } from "./engine.js";
import { deviceCheckScreen, isChecking, lockScreen } from "./entrance.js";
import { examineeScreen } from "./examinee.js";
import { randomName } from "./files.js";
import { keepWordsWhole } from "./fit.js";
import { closeDialogs, showRefusal } from "./forms.js";
import { guardEnter, lowerGuard, raiseGuard } from "./guard.js";
import { CONTENTS, leaveWayBack, reopen } from "./hub.js";
import { joiningScreen } from "./joining.js";
import { answerByKey, focusFirst } from "./keys.js";
import { Link } from "./link.js";
import { followScreen, pauseSounds } from "./sound.js";
import { claim, Overtaken, Shelf } from "./storage.js";
import { followUpdates } from "./updates.js";

const TICK_MILLISECONDS = 500;
/** The proctor's screen closes when it has been left alone for this long. */
const DESK_MILLISECONDS = 60_000;
const SCREENS = {
  joining: joiningScreen,
  locked: lockScreen,
  deviceCheck: deviceCheckScreen,
  desk: deskScreen,
  examinee: examineeScreen,
};

let stopped = false;

/**
 * @param {HTMLElement} header
 * @param {HTMLElement} screen
 */
function put(header, screen) {
  const staysAtDesk = screen.matches(".desk") && document.querySelector(".desk") !== null;
  document.querySelector("header")?.replaceWith(header);
  document.querySelector("main")?.replaceChildren(screen);
  keepWordsWhole();
  if (!staysAtDesk) scrollTo(0, 0);
  focusFirst(screen);
  raiseGuard();
}

/**
 * Shows why the page cannot go on. Nothing is drawn or stored after this.
 * @param {"tooOld" | "otherTab" | "noStorage" | "notSaved" | "failed"} reason
 * @param {unknown} [detail]
 */
function stop(reason, detail) {
  if (stopped) return;
  stopped = true;
  pauseSounds();
  closeDialogs();
  const screen = panel(
    { symbol: "warning", tone: "serious", title: say(`${reason}Title`), text: say(`${reason}Text`) },
    detail !== undefined && h("p", { class: "code muted", lang: "en", dir: "ltr" }, String(detail)),
    button(say("tryAgain"), reopen, "primary"),
  );
  put(h("header", { hidden: true }), screen);
}

/** @param {App} app */
function draw(app) {
  if (stopped) return;
  closeDialogs(".lapses");
  setDisplay(app.display);
  put(bar(app), SCREENS[app.view](app));
  followScreen(app);
  drawTimer(app);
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
      await app.leaveDesk();
      closeDialogs(":not(.stays)");
    }
    if (app.isAsking) {
      awake ??= navigator.wakeLock?.request("screen").catch(() => undefined);
    } else {
      void awake?.then((lock) => lock?.release());
      awake = undefined;
    }
    await app.tick();
    if (!stopped) drawTimer(app);
  }, TICK_MILLISECONDS);
}

/**
 * The device's name, which is made up until the proctor gives it one.
 * @param {Shelf} shelf
 */
async function nameOf(shelf) {
  const known = await shelf.recall("name");
  const name = known ?? randomName(4).toUpperCase();
  if (!known) await shelf.keep("name", name).catch(() => undefined);
  return name;
}

async function start() {
  setDisplay({ contrast: matchMedia("(prefers-contrast: more)").matches ? "high" : "normal" });
  const embedded = (/** @type {string} */ id) => document.getElementById(id)?.textContent ?? "";
  if (lacking().length > 0) return stop("tooOld", lacking().join(", "));
  const engine = await Engine.compile(embedded("module")).catch((error) => stop("tooOld", error));
  if (!engine) return;
  for (const piece of document.querySelectorAll("template")) {
    engine.addToBank(piece.content.textContent ?? "");
    piece.remove();
  }
  // A formula is measured as soon as it is drawn, so its font must be ready by then.
  for (const font of document.fonts) font.load().catch(() => undefined);
  const about = engine.load(CONTENTS);
  /** @type {App} */
  let app;
  try {
    // Any other page that comes over plain HTTP would need its server for every reload.
    if (!isSecureContext && !CONTENTS.hub) return stop("noStorage");
    if (!(await claim(about.bank))) return stop("otherTab");
    const shelf = await Shelf.open(about);
    app = new App(engine, about, shelf, () => draw(app));
    app.hasRecords = (await shelf.journal()).records.length > 0;
    // A full device must still give up its results, so room for a sitting is proved only when one starts.
    if (!app.hasRecords) await shelf.proveRoom();
    [app.check, app.otherExams] = await Promise.all([shelf.recall("check"), shelf.otherExams()]);
    app.link = CONTENTS.hub ? await Link.open(app, CONTENTS.hub.key) : undefined;
    app.deviceName = app.link?.code ?? (await nameOf(shelf));
  } catch (error) {
    return stop("noStorage", error);
  }
  // Asks the browser not to clear the answers when space runs short.
  navigator.storage?.persist().catch(() => undefined);

  for (const listener of [guardEnter, answerByKey]) addEventListener("keydown", listener);
  addEventListener("input", lowerGuard);
  addEventListener("resize", keepWordsWhole);
  addEventListener("beforeunload", (event) => !stopped && app.isAsking && event.preventDefault());
  keepTime(app);
  app.show(app.link ? "joining" : isChecking(app) ? "deviceCheck" : "locked");
  followUpdates(app);
  if (!app.link) return;
  leaveWayBack();
  void app.link.run(() => stopped);
}

addEventListener("error", ({ message }) => stop("failed", message));
addEventListener("unhandledrejection", ({ reason }) => {
  if (reason instanceof Refusal) showRefusal(reason);
  else if (reason?.cause instanceof Overtaken) stop("otherTab");
  else if (reason instanceof NotSaved) stop("notSaved", reason.message);
  else stop("failed", reason);
});
// A page brought back by the Back button would still be unlocked.
addEventListener("pageshow", ({ persisted }) => persisted && reopen());
start().catch((error) => stop("failed", error));
