// The screens before the exam is unlocked: the lock, and the device check.

import { dateAndTime, say } from "./display.js";
import { button, h, notice, panel } from "./dom.js";
import { form, passphraseField, submitButton } from "./forms.js";

/** @import { App } from "./app.js" */

/** Where a tab notes the mark that it saved. The note lasts through a reload, but not beyond the tab. */
const OWN_MARK = "thetabox mark";

/** @param {App} app */
export function lockScreen(app) {
  const { sealed, title } = app.about;
  const passphrase = passphraseField();
  const unlock = async () => {
    await app.unlock(sealed ? await passphrase.take() : "");
    app.show("desk");
  };
  return panel(
    { symbol: "lock", title: title || say("exam"), text: sealed ? say("locked") : undefined },
    form(
      unlock,
      sealed ? passphrase.box : notice("caution", say("unsealed")),
      submitButton(say(sealed ? "unlock" : "open")),
    ),
    ...readiness(app),
    button(say("deviceCheck"), () => app.show("deviceCheck"), "plain", "tablet"),
  );
}

/**
 * Whether the device can be relied on.
 * @param {App} app
 */
export function readiness({ check, installed }) {
  return [
    check?.passed
      ? notice("good", say("checkPassed", { time: dateAndTime(check.passed) }))
      : notice("caution", say("checkMissing")),
    installed === true && notice("good", say("offlineReady")),
    installed === false && notice("caution", say("offlineMissing")),
  ];
}

/** @param {App} app */
export function deviceCheckScreen(app) {
  const { check } = app;
  const save = async (/** @type {import("./storage.js").DeviceCheck} */ next) => {
    await app.shelf.saveDeviceCheck(next);
    app.check = next;
    app.draw();
  };
  const mark = () => {
    const token = crypto.randomUUID();
    sessionStorage.setItem(OWN_MARK, token);
    return save({ token, written: Date.now() });
  };
  const stage = () => {
    if (!check) return [button(say("checkSave"), mark, "primary")];
    if (check.passed) return [...readiness(app), button(say("checkAgain"), mark)];
    if (check.token === sessionStorage.getItem(OWN_MARK)) return [notice("plain", say("checkSaved"))];
    // A page can tell a new tab from a reload, but not from a restart.
    return [
      notice("plain", say("checkFound", { time: dateAndTime(check.written) })),
      button(say("checkYes"), () => save({ ...check, passed: Date.now() }), "primary"),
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
