// The proctor's list of results: export, corrections and erasing.

import { dateAndTime, say } from "./display.js";
import { button, drawing, field, h, notice } from "./dom.js";
import { identify } from "./examinee.js";
import { ask, form, submitButton, tell } from "./forms.js";

/** @import { App } from "./app.js" */
/** @import { Child, Tone } from "./dom.js" */
/** @import { Action, Sitting } from "./engine.js" */

/**
 * @param {Tone} tone
 * @param {string} text
 */
export function badge(tone, text) {
  return h("span", { class: `badge tone-${tone}` }, text);
}

/**
 * @param {App} app
 * @param {Parameters<typeof ask>[0]} question
 * @param {() => Action[]} actions
 * @param {Child[]} children
 */
export async function actOnceConfirmed(app, question, actions, ...children) {
  if (await ask({ ...question, submit: () => app.act(...actions()) }, ...children)) app.draw();
}

/** @param {Sitting} sitting */
function confirmation({ sitting, revision }) {
  return { confirmExport: { sitting, revision } };
}

/** @param {App} app */
export function resultsCard(app) {
  const results = app.sittings.filter((sitting) => !sitting.open);
  const count = results.filter((sitting) => !sitting.exported).length;
  const heading = h("h2", {}, say("results"));
  if (results.length === 0)
    return h("section", { class: "card" }, heading, h("p", { class: "muted" }, say("noResults")));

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
      button(say("saveFile"), () => saveFile(app, results), undefined, "save"),
      count === 0 && !app.sitting?.open && button(say("erase"), erase, "danger"),
    ),
    savedFileForm(app),
    h("ul", { class: "sittings" }, ...results.reverse().map((sitting) => resultRow(app, sitting))),
  );
}

/**
 * Downloads every result, exported or not: `collect` counts each once.
 * @param {App} app
 * @param {Sitting[]} sittings
 */
function saveFile(app, sittings) {
  const lines = sittings.map(({ sitting }) => `${app.engine.resultCode(sitting)}\n`);
  // Files from many devices end up in one folder, and must not replace each other there.
  const name = `results-${new Date().toISOString().slice(0, 10)}-${crypto.randomUUID().slice(0, 8)}.txt`;
  h("a", { download: name, href: URL.createObjectURL(new Blob(lines, { type: "text/plain" })) }).click();
  app.savedFile = { name, sittings };
  app.draw();
}

/**
 * A page cannot see whether a download arrived, so the proctor says.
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
  const { examinee, unixTime, answered, interruptions, ending, exported } = sitting;
  const details = [
    dateAndTime(1000 * unixTime),
    ending && say(ending),
    say("answers", { count: answered }),
    interruptions > 0 && say("interruptions", { count: interruptions }),
  ];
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
        h("h3", { id: title, dir: "auto" }, [examinee, app.listed(examinee)?.name].join(" ").trim()),
        sitting.void && badge("serious", say("voided")),
        exported ? badge("good", say("exported")) : badge("caution", say("unexported")),
      ),
      h("p", { class: "muted small" }, details.filter(Boolean).join(" · ")),
    ),
    h(
      "div",
      { class: "row", role: "group", "aria-labelledby": title },
      button(say("qr"), () => showQr(app, sitting)),
      ...corrections(app, sitting),
    ),
  );
}

/**
 * @param {App} app
 * @param {Sitting} sitting
 */
function showQr(app, sitting) {
  const code = app.engine.resultCode(sitting.sitting);
  const qr = app.engine.qr(code);
  const title = say("qrOf", { id: sitting.examinee });
  const asText = h("details", {}, h("summary", {}, say("asText")), h("p", { class: "code" }, code));
  // With nothing to scan, nothing can be marked as exported here.
  if (!qr) return tell(title, notice("caution", say("qrTooLong")), asText);
  return actOnceConfirmed(
    app,
    { title, yes: say("markExported"), no: say("notYet") },
    () => (sitting.exported ? [] : [confirmation(sitting)]),
    drawing({ class: "qr", viewBox: `0 0 ${qr.size} ${qr.size}`, role: "img", "aria-label": title }, qr.path),
    h("p", {}, say("qrText")),
    asText,
  );
}

/**
 * The buttons that any sitting has, under way or over.
 * @param {App} app
 * @param {Sitting} sitting
 * @param {Child} [between]
 */
export function corrections(app, { sitting, examinee: id, void: isVoid }, between) {
  const correctId = () => {
    const { input, box } = field("corrected", say("examineeId"), { value: id, required: true });
    const question = { title: say("correctId"), yes: say("correctId") };
    const correction = () => [{ correctId: { sitting, examinee: identify(app, input.value).id } }];
    return actOnceConfirmed(app, question, correction, box);
  };
  const makeVoid = () => {
    const question = { title: say("voidTitle", { id }), yes: say("void"), kind: "danger" };
    return actOnceConfirmed(app, question, () => [{ void: { sitting } }], h("p", {}, say("voidText")));
  };
  return [button(say("correctId"), correctId), between, !isVoid && button(say("void"), makeVoid, "danger")];
}
