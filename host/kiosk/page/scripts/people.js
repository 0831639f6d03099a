// Who an id stands for, whether they may sit, and for how long. Handing over and correcting an id both ask here.

import { asciiDigits, ofExam } from "./bidi.js";
import { say } from "./display.js";
import { h } from "./dom.js";
import { Refusal } from "./engine.js";
import { ask, refusal } from "./forms.js";

/** @import { App } from "./app.js" */
/** @import { Person, Sitting } from "./engine.js" */

/**
 * A Japanese keyboard may have typed an id full-width, and an Arabic one in its own digits.
 * @param {string} id
 */
function folded(id) {
  return asciiDigits(id).normalize("NFKC").toLowerCase();
}

/**
 * The roster's entry for an id.
 * @param {App} app
 * @param {string} id
 */
export function listed({ roster }, id) {
  const alike = roster?.filter((person) => folded(person.id) === folded(id)) ?? [];
  return alike.length === 1 ? alike[0] : alike.find((person) => person.id === id);
}

/**
 * @param {App} app
 * @param {string} id
 */
export function idAndName(app, id) {
  return [id, listed(app, id)?.name ?? ""].map(ofExam).join(" ").trim();
}

/**
 * The sitting that an id already has on this device.
 * @param {App} app
 * @param {string} id
 * @param {Sitting} [besides]
 */
export function sittingOf(app, id, besides) {
  const who = (/** @type {string} */ id) => listed(app, id)?.id ?? folded(id);
  return app.sittings.find((it) => !it.void && it.sitting !== besides?.sitting && who(it.examinee) === who(id));
}

/**
 * Spells a typed id as the roster or an earlier sitting does, so that the office sees one person.
 * @param {App} app
 * @param {string} typed
 * @param {Sitting} [corrected]
 * @returns {Person}
 */
export function identify(app, typed, corrected) {
  try {
    const id = app.engine.checkId(typed);
    return listed(app, id) ?? { id: sittingOf(app, id, corrected)?.examinee ?? id, name: "", extraMinutes: 0 };
  } catch (error) {
    throw error instanceof Refusal ? refusal("badId") : error;
  }
}

/**
 * The proctor can raise what the roster gives, and cannot lower it by a slip.
 * @param {Person} person
 * @param {number} typedMinutes
 */
export function extraMinutesOf(person, typedMinutes) {
  return Math.max(person.extraMinutes, typedMinutes);
}

/**
 * Asks the proctor, if there is any reason to.
 * @param {App} app
 * @param {Person} person
 * @param {string | false} aboutTime
 * @param {Sitting} [corrected] The sitting that would become theirs.
 */
export async function isAdmitted(app, { id }, aboutTime, corrected) {
  const doubts = [
    app.roster && !listed(app, id) && say("admitUnlisted"),
    sittingOf(app, id, corrected) && say("admitAgain"),
  ];
  const reasons = [...doubts, aboutTime].flatMap((doubt) => (doubt ? [h("p", {}, doubt)] : []));
  const title = say(corrected ? "correctTitle" : "admitTitle", { id });
  return reasons.length === 0 || ask({ title, yes: say(corrected ? "correctId" : "admit") }, ...reasons);
}
