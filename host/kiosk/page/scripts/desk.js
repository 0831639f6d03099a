// The proctor's screen: the next examinee, or the sitting under way.

import { ofExam } from "./bidi.js";
import { actOnceConfirmed, corrections, tooLateForFirstPart } from "./corrections.js";
import { say } from "./display.js";
import { button, facts, field, h, notice } from "./dom.js";
import { readiness } from "./entrance.js";
import { ask, form, minutesField, submitButton } from "./forms.js";
import { reopen } from "./hub.js";
import { showHandover, takeOver } from "./moving.js";
import { identify, isAdmitted, listed } from "./people.js";
import { showPin } from "./pin.js";
import { badge, resultsCard } from "./results.js";
import { openButton, updateNotice } from "./updates.js";

/** @import { App } from "./app.js" */
/** @import { Sitting } from "./engine.js" */

/** @param {App} app */
export function deskScreen(app) {
  const { sitting, lostRecords, otherExams } = app;
  const isOccupied = app.screen.kind !== "idle" || app.admission !== undefined || app.link !== undefined;
  return h(
    "div",
    { class: "desk stack" },
    h(
      "div",
      { class: "row apart" },
      h("h1", {}, say("desk")),
      h(
        "div",
        { class: "row" },
        isOccupied && button(say("leaveDesk"), () => app.show("examinee")),
        app.about.sealed && button(say("pin"), () => showPin(app)),
        // Loading the page afresh is the surest way to forget the key.
        !sitting?.open && button(say("lock"), reopen, undefined, "lock"),
      ),
    ),
    app.about.sealed && app.sittings.length === 0 && notice("plain", say("pinHint")),
    lostRecords > 0 && notice("serious", say("lostRecords", { count: lostRecords })),
    app.unstored.length > 0 && notice("serious", say("unstored")),
    updateNotice(app),
    ...otherExams.flatMap((exam) => [notice("caution", say("otherExam", exam)), openButton(app, exam, "openOther")]),
    sitting?.open ? sittingCard(app, sitting) : admissionCard(app),
    resultsCard(app),
    !app.link && readiness(app),
  );
}

/** @param {App} app */
function admissionCard(app) {
  const id = field("examinee", say("examineeId"), { hint: say("idHint"), list: app.roster ? "roster" : undefined });
  const extra = minutesField(say("extraMinutes"), { hint: app.roster ? say("extraHint") : undefined });
  const entitlement = h("div", { role: "status" });
  id.input.addEventListener("input", () => {
    const { name, id: listedId, extraMinutes: count = 0 } = listed(app, id.input.value.trim()) ?? {};
    const text = say("entitled", { name: name || listedId || "", count });
    entitlement.replaceChildren(...(count > 0 && app.about.seconds > 0 ? [notice("plain", text)] : []));
  });
  const admit = async () => {
    const person = id.input.value.trim() ? identify(app, id.input.value) : undefined;
    const [typedMinutes, count] = [extra.input.valueAsNumber, person?.extraMinutes ?? 0];
    const aboutTime = typedMinutes < count && say("extraTooLittle", { count, typedMinutes });
    if (!(await isDeviceTrusted(app)) || (person && !(await isAdmitted(app, person, aboutTime)))) return;
    await app.admit({ person, selfNamed: !person, typedMinutes: typedMinutes || 0 });
  };
  const adopt = async () => (await isDeviceTrusted(app)) && takeOver(app);
  const names = app.roster?.map((person) => h("option", { value: person.id, lang: app.about.language }, person.name));
  return h(
    "section",
    { class: "card" },
    h("h2", {}, say("nextExaminee")),
    form(
      admit,
      h("div", { class: "fields" }, id.box, app.about.seconds > 0 && extra.box),
      entitlement,
      names && h("datalist", { id: "roster" }, ...names),
      h("div", { class: "row apart" }, button(say("takeOver"), adopt, "plain"), submitButton(say("handOver"))),
    ),
  );
}

/** @param {App} app */
async function isDeviceTrusted(app) {
  // A hub keeps a copy of every answer.
  if (app.check?.passed || app.link) return true;
  const question = { title: say("checkSkipTitle"), yes: say("checkSkip"), kind: "danger" };
  return (app.checkWaived ||= await ask(question, h("p", {}, say("checkSkipText"))));
}

/**
 * @param {App} app
 * @param {Sitting} sitting
 */
function sittingCard(app, sitting) {
  const { screen } = app;
  const id = sitting.examinee;
  const state = screen.kind !== "held" ? "running" : screen.interrupted ? "interrupted" : "paused";
  const pause = async () => {
    await app.act("pause");
    app.draw();
  };
  const resume = async () => {
    await app.act("resume");
    app.show("examinee");
  };
  const addTime = () => {
    const { input, box } = minutesField(say("minutesToAdd"), { min: 1, value: 5, required: true });
    const question = { title: say("addTime"), yes: say("addTime") };
    const [grant, tooLate] = [() => [{ addTime: 60 * input.valueAsNumber }], tooLateForFirstPart(sitting)];
    return app.lingering(() => actOnceConfirmed(app, question, grant, tooLate && notice("caution", tooLate), box));
  };
  const end = () => {
    const question = { title: say("endTitle", { id }), yes: say("end"), kind: "danger" };
    return actOnceConfirmed(app, { ...question, life: "lapses" }, () => ["end"], h("p", {}, say("endText")));
  };
  return h(
    "section",
    { class: "card" },
    h(
      "div",
      { class: "row" },
      h("h2", {}, ofExam(listed(app, id)?.name || id)),
      badge(state === "running" ? "plain" : "caution", say(state)),
    ),
    facts([
      [say("examineeId"), ofExam(id)],
      app.about.longest > 0 && [
        say(app.about.written > 0 && !app.about.isFree ? "firstPartAnswered" : "answered"),
        String(sitting.answered),
      ],
    ]),
    h(
      "div",
      { class: "row" },
      state === "running" ? button(say("pause"), pause, "primary", "pause") : button(say("resume"), resume, "primary"),
      app.about.seconds > 0 && button(say("addTime"), addTime, undefined, "clock"),
      button(say("move"), () => showHandover(app, sitting), undefined, "tablet"),
      ...corrections(app, sitting, button(say("end"), end, "danger")),
    ),
  );
}
