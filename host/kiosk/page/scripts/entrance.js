// The screens before the exam is unlocked: the lock, and the device check.

import { dateAndTime, say } from "./display.js";
import { button, examTitle, h, notice, panel } from "./dom.js";
import { Refusal } from "./engine.js";
import { download, randomName } from "./files.js";
import { form, passphraseField, refusal, submitButton } from "./forms.js";
import { updateNotice } from "./updates.js";

/** @import { App } from "./app.js" */

/** Where a tab notes the mark that it saved. The note lasts through a reload, but not beyond the tab. */
const OWN_MARK = "thetabox mark";
/** Not `.txt`, which `collect` would take for a damaged result. */
const TEST_FILE = "thetabox-check.md";

/** @param {App} app */
export function lockScreen(app) {
  const { sealed, title } = app.about;
  const passphrase = passphraseField();
  const unlock = async () => {
    await app.unlock(sealed ? await passphrase.take() : "");
    app.show("desk");
  };
  return panel(
    { symbol: "lock", title: title ? examTitle(title) : say("exam"), text: sealed ? say("locked") : undefined },
    form(
      unlock,
      sealed ? passphrase.box : notice("caution", say("unsealed")),
      submitButton(say(sealed ? "unlock" : "open")),
    ),
    updateNotice(app),
    !app.link && readiness(app),
    app.link
      ? button(say("back"), () => app.show("joining"), "plain")
      : button(say("deviceCheck"), () => app.show("deviceCheck"), "plain", "tablet"),
  );
}

/**
 * Whether the device can be relied on.
 * @param {App} app
 */
export function readiness({ check }) {
  return check?.passed
    ? notice("good", say("checkPassed", { time: dateAndTime(check.passed) }))
    : notice("caution", say("checkMissing"));
}

/**
 * Whether a check awaits its second half. An earlier pass stands meanwhile.
 * @param {App} app
 */
export function isChecking({ check }) {
  return check !== undefined && (!check.passed || check.again);
}

/**
 * Tries what a sitting needs beyond the page's starting: room, the memory to stretch a passphrase in, and downloads.
 * @param {App} app
 */
async function tryNeeds(app) {
  await app.proveRoom();
  try {
    app.engine.verify("a wrong passphrase takes as much memory");
  } catch (error) {
    if (!(error instanceof Refusal)) throw refusal("noMemory");
  }
  download(TEST_FILE, `${say("checkFile")}\n`);
}

/** @param {App} app */
export function deviceCheckScreen(app) {
  const { check } = app;
  const save = async (/** @type {import("./storage.js").DeviceCheck} */ next) => {
    await app.shelf.keep("check", next).catch(() => Promise.reject(refusal("noRoom")));
    app.check = next;
    app.draw();
  };
  const mark = async () => {
    await tryNeeds(app);
    const token = randomName(32);
    sessionStorage.setItem(OWN_MARK, token);
    await save({ token, written: Date.now(), passed: check?.passed, again: true });
  };
  const stage = () => {
    if (!check) return [form(mark, submitButton(say("checkSave")))];
    if (!isChecking(app)) return [readiness(app), form(mark, submitButton(say("checkAgain"), ""))];
    if (check.token === sessionStorage.getItem(OWN_MARK)) {
      return [notice("good", say("checkNeeds")), notice("plain", say("checkSaved", { name: TEST_FILE }))];
    }
    // A page can tell a new tab from a reload, but not from a restart.
    return [
      notice("plain", say("checkFound", { time: dateAndTime(check.written) })),
      button(say("checkYes"), () => save({ ...check, passed: Date.now(), again: false }), "primary"),
    ];
  };
  const steps = [say("checkStep1"), say("checkStep2"), say("checkStep3")];
  return panel(
    { symbol: "tablet", title: say("deviceCheck"), text: say("checkPurpose") },
    h("ol", { class: "points" }, ...steps.map((step) => h("li", {}, step))),
    h("p", { class: "muted small" }, say("checkPrivate")),
    ...stage(),
    button(say("back"), () => app.show("locked"), "plain"),
  );
}
