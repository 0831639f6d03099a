// The proctor's list of results: export, corrections and erasing.

import { callProctor } from "./bar.js";
import { actOnceConfirmed, corrections } from "./corrections.js";
import { dateAndTime, say } from "./display.js";
import { button, field, h, notice } from "./dom.js";
import { downloadResults, LONGEST_NAME } from "./files.js";
import { ask, form, refusal, submitButton } from "./forms.js";
import { showHandover } from "./moving.js";
import { idAndName } from "./people.js";
import { qrPlayer } from "./qr.js";

/** @import { App } from "./app.js" */
/** @import { Tone } from "./dom.js" */
/** @import { Action, Sitting } from "./engine.js" */

/**
 * @param {Tone} tone
 * @param {string} text
 */
export function badge(tone, text) {
  return h("span", { class: `badge tone-${tone}` }, text);
}

/** @param {Sitting} sitting */
function confirmation({ sitting, revision }) {
  return { confirmExport: { sitting, revision } };
}

/** @param {App} app */
export function resultsCard(app) {
  const results = app.sittings.filter((sitting) => !sitting.open);
  const count = results.filter((sitting) => !sitting.exported).length;
  const heading = h("div", { class: "row apart" }, h("h2", {}, say("results")), deviceButton(app));
  if (results.length === 0) {
    const elsewhere = location.protocol === "file:" && h("p", { class: "muted small" }, say("resultsElsewhere"));
    return h("section", { class: "card" }, heading, h("p", { class: "muted" }, say("noResults")), elsewhere);
  }

  const saveFile = () => {
    app.savedFile = { name: downloadResults(app, results), sittings: results };
    app.draw();
  };
  const erase = () => {
    const question = { title: say("eraseTitle", { count: results.length }), yes: say("erase"), kind: "danger" };
    /** @type {Action[]} */
    const actions = app.screen.kind === "done" ? ["dismiss", "erase"] : ["erase"];
    app.savedFile = undefined;
    return actOnceConfirmed(app, question, () => actions, h("p", {}, say("eraseText")));
  };
  return h(
    "section",
    { class: "card" },
    heading,
    count > 0 ? notice("caution", say("notExportedCount", { count })) : notice("good", say("allExported")),
    h(
      "div",
      { class: "row" },
      button(say("saveFile"), saveFile, undefined, "save"),
      count === 0 && !app.sitting?.open && button(say("erase"), erase, "danger"),
    ),
    savedFileForm(app),
    h("ul", { class: "sittings" }, ...[...results].reverse().map((sitting) => resultRow(app, sitting))),
  );
}

/**
 * The name that results files give this device.
 * @param {App} app
 */
function deviceButton(app) {
  const rename = async () => {
    const options = { value: app.deviceName, hint: say("deviceNameHint"), required: true, maxlength: LONGEST_NAME };
    const { input, box } = field("device", say("deviceName"), options);
    const submit = async () => {
      await app.shelf.keep("name", input.value).catch(() => Promise.reject(refusal("noRoom")));
      app.deviceName = input.value;
    };
    if (await ask({ title: say("rename"), yes: say("rename"), submit }, box)) app.draw();
  };
  return button(say("deviceIs", { name: app.deviceName }), rename, "plain", "tablet");
}

/**
 * A page cannot see whether a download arrived, so the proctor confirms it.
 * @param {App} app
 */
function savedFileForm(app) {
  const { name = "", sittings = [] } = app.savedFile ?? {};
  const awaited = sittings.filter(({ sitting, revision }) => {
    const now = app.sittings[sitting - 1];
    return !now.exported && now.revision === revision;
  });
  const confirm = async () => {
    await app.act(...awaited.map(confirmation));
    app.draw();
  };
  const buttons = h("div", { class: "row" }, submitButton(say("markExported")));
  return awaited.length > 0 && form(confirm, notice("plain", say("savedText", { name })), buttons);
}

/**
 * @param {App} app
 * @param {Sitting} sitting
 */
function resultRow(app, sitting) {
  const { examinee, unixTime, answered, interruptions, ending, scoredEnding, exported } = sitting;
  const details = [
    dateAndTime(1000 * unixTime),
    ending && say(sitting.hasLeft ? "moved" : ending),
    scoredEnding === "timeUp" && ending !== "timeUp" && say("firstPartTimeUp"),
    app.about.longest > 0 &&
      say(app.about.written > 0 && !app.about.isFree ? "firstPartAnswers" : "answers", { count: answered }),
    interruptions > 0 && say("interruptions", { count: interruptions }),
  ];
  const retract = async () => {
    await app.act({ retractExport: { sitting: sitting.sitting } });
    app.draw();
  };
  const title = `sitting-${sitting.sitting}`;
  return h(
    "li",
    { class: "row apart" },
    h(
      "div",
      {},
      h(
        "div",
        { class: "row" },
        h("h3", { id: title }, idAndName(app, examinee)),
        sitting.void && badge("serious", say("voided")),
        exported ? badge("good", say("exported")) : badge("caution", say("unexported")),
      ),
      h("p", { class: "muted small" }, details.filter(Boolean).join(" · ")),
    ),
    h(
      "div",
      { class: "row", role: "group", "aria-labelledby": title },
      button(say("qr"), () => showQr(app, sitting)),
      sitting.hasLeft && button(say("move"), () => showHandover(app, sitting)),
      exported && button(say("retractExport"), retract),
      ...corrections(app, sitting),
    ),
  );
}

/**
 * @param {App} app
 * @param {Sitting} sitting
 */
async function showQr(app, sitting) {
  const code = app.engine.resultCode(sitting.sitting);
  const title = say("qrOf", { id: sitting.examinee });
  const asText = h("details", {}, h("summary", {}, say("asText")), h("p", { class: "code", dir: "ltr" }, code));

  const isScanned = await ask(
    { title, yes: say("markExported"), no: say("notYet"), life: "stays" },
    ...qrPlayer(app.engine, code, title),
    h("p", {}, say("qrText")),
    asText,
  );
  // The code outlasts the proctor's screen, since fetching a scanner takes time. Marking it is still the proctor's.
  if (isScanned && app.view !== "desk") await callProctor(app);
  if (!isScanned || app.view !== "desk") return;
  await app.act(confirmation(sitting));
  app.draw();
}
