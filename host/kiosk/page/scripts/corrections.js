// What the proctor can do to any sitting, under way or over.

import { say } from "./display.js";
import { button, field, h } from "./dom.js";
import { ask } from "./forms.js";
import { extraMinutesOf, identify, isAdmitted, listed } from "./people.js";

/** @import { App } from "./app.js" */
/** @import { Child } from "./dom.js" */
/** @import { Action, Sitting } from "./engine.js" */

/**
 * @param {App} app
 * @param {Parameters<typeof ask>[0]} question
 * @param {() => Action[]} actions
 * @param {Child[]} children
 */
export async function actOnceConfirmed(app, question, actions, ...children) {
  if (await ask({ ...question, submit: () => app.act(...actions()) }, ...children)) app.draw();
}

/**
 * Says so if more time can no longer reach the scored questions.
 * @param {Sitting} sitting
 */
export function tooLateForFirstPart({ open, scoredEnding }) {
  return open && scoredEnding === "timeUp" && say("writtenTimeOnly");
}

/**
 * @param {App} app
 * @param {Sitting} sitting
 * @param {Child} [between]
 */
export function corrections(app, sitting, between) {
  const makeVoid = () => {
    const question = { title: say("voidTitle", { id: sitting.examinee }), yes: say("void"), kind: "danger" };
    return actOnceConfirmed(app, question, () => [{ void: { sitting: sitting.sitting } }], h("p", {}, say("voidText")));
  };
  return [
    // The roster may give the corrected id more time.
    button(say("correctId"), () => app.lingering(() => correctId(app, sitting))),
    between,
    !sitting.void && button(say("void"), makeVoid, "danger"),
  ];
}

/**
 * @param {App} app
 * @param {Sitting} sitting
 */
async function correctId(app, sitting) {
  const { input, box } = field("corrected", say("examineeId"), { value: sitting.examinee, required: true });
  if (!(await ask({ title: say("correctId"), yes: say("correctId"), submit: () => identify(app, input.value) }, box)))
    return;
  const person = identify(app, input.value, sitting);
  if (person.id === sitting.examinee) return;

  const had = sitting.entitledSeconds / 60;
  // Extra time from the wrong id's roster entry is taken back. Extra time that the proctor typed stays.
  const beyondRoster = had > (listed(app, sitting.examinee)?.extraMinutes ?? 0) ? had : 0;
  const due = extraMinutesOf(person, Math.max(beyondRoster, sitting.open ? app.typedMinutes : 0));
  const differs = app.about.seconds > 0 && due !== had;
  const endsNow = (app.secondsLeft ?? Infinity) <= 60 * (had - due);
  const phrase = !sitting.open ? "extraDiffered" : endsNow ? "extraEnds" : "extraChanges";
  const aboutTime = [say(phrase, { had, count: due }), tooLateForFirstPart(sitting)].filter(Boolean);
  if (!(await isAdmitted(app, person, differs && aboutTime.join(say("betweenSentences")), sitting))) return;
  const time = differs && sitting.open ? [{ entitle: 60 * due }] : [];
  await app.act({ correctId: { sitting: sitting.sitting, examinee: person.id } }, ...time);
  app.draw();
}
