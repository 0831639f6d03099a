// The PIN of the proctor's screen. A hub unlocks its page after any reload, so there the PIN and its misses are stored.

import { asciiDigits } from "./bidi.js";
import { say } from "./display.js";
import { field } from "./dom.js";
import { ask } from "./forms.js";

/** @import { App } from "./app.js" */

/**
 * @param {App} app
 * @param {string} typed
 * @param {(digits: string) => void} use
 */
async function withPin({ engine, shelf, about, link }, typed, use) {
  try {
    use(asciiDigits(typed).normalize("NFKC"));
  } finally {
    // The proctor of a full device must still get in.
    if (link) await shelf.keep(`pin ${about.bank}`, engine.pin()).catch(() => undefined);
  }
}

/** @type {(app: App, secret: string) => Promise<void>} Refuses anything but the PIN or the passphrase. */
export function verifyProctor(app, secret) {
  return withPin(app, secret, (digits) => app.engine.verify(secret, digits));
}

/** @param {App} app */
export function showPin(app) {
  const value = app.engine.pin().digits;
  const { input, box } = field("pin", say("pin"), {
    value,
    hint: say("pinText"),
    inputmode: "numeric",
    dir: "ltr",
    required: true,
  });
  const submit = () => withPin(app, input.value, app.engine.changePin);
  return ask({ title: say("pin"), yes: say("pinKeep"), submit }, box);
}
