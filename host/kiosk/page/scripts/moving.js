// Hands a sitting from a failing tablet to another, by file or QR code.

import { callProctor } from "./bar.js";
import { watch } from "./camera.js";
import { say } from "./display.js";
import { button, field, h, notice } from "./dom.js";
import { download, randomName, safeInName } from "./files.js";
import { ask, tell } from "./forms.js";
import { forgetPassages } from "./passage.js";
import { qrPlayer } from "./qr.js";

/** @import { App } from "./app.js" */
/** @import { Sitting } from "./engine.js" */

/** No handover is this long, and a film chosen by mistake must not be read. */
const LARGEST_FILE = 8 << 20;

/**
 * Shows the handover of a sitting that is open, which it pauses, or that has already left.
 * @param {App} app
 * @param {Sitting} sitting
 */
export async function showHandover(app, sitting) {
  if (app.isAsking) {
    await app.act("pause");
    app.draw();
  }
  const [code, title] = [app.engine.handover(sitting.sitting), say("moveTitle", { id: sitting.examinee })];
  const save = () => download(`moving-${safeInName(sitting.examinee)}-${randomName(6)}.txt`, `${code}\n`);
  const content = [
    ...qrPlayer(app.engine, code, title),
    h("p", {}, say("moveText")),
    h("div", { class: "row" }, button(say("moveFile"), save, undefined, "save")),
  ];
  if (!sitting.open) return tell(title, ...content);
  const hasMoved = await ask({ title, yes: say("moveDone"), no: say("notYet"), life: "stays" }, ...content);
  if (hasMoved && app.view !== "desk") await callProctor(app);
  if (hasMoved && app.view === "desk") await app.change(app.engine.leave);
}

/** @param {App} app */
export function takeOver(app) {
  const { input, box } = field("handover", say("takeOverCode"), { dir: "ltr", required: true });
  const [video, status] = [
    h("video", { hidden: true, playsinline: true, "aria-hidden": true }),
    h("div", { role: "status" }),
  ];
  const enter = (/** @type {string} */ code) => {
    input.value = code.replace(/\s/g, "");
    input.form?.requestSubmit();
  };
  const chooser = h("input", { type: "file", hidden: true });
  chooser.addEventListener("change", async () => {
    enter((await chooser.files?.[0]?.slice(0, LARGEST_FILE).text()) ?? "");
    chooser.value = "";
  });
  const look = (/** @type {Uint8Array} */ brightness, /** @type {number} */ width) => {
    const { code, seen = 0, count = 0 } = app.engine.scan(brightness, width) ?? {};
    if (count > 0) status.textContent = say("qrSeen", { number: seen, count });
    if (code && code !== input.value) enter(code);
  };
  const scan = async () => {
    if (!video.hidden) return;
    Object.assign(video, { hidden: false, muted: true });
    const dialog = /** @type {HTMLDialogElement} */ (video.closest("dialog"));
    if (!(await watch(video, dialog, look))) status.replaceChildren(notice("caution", say("noCamera")));
    video.hidden = true;
  };
  const submit = async () => {
    await app.proveRoom();
    forgetPassages();
    await app.change(() => app.engine.takeOver(input.value));
  };
  const ways = [button(say("useCamera"), scan), button(say("chooseFile"), () => chooser.click())];
  const question = { title: say("takeOver"), yes: say("continue"), submit };
  return ask(
    question,
    h("p", {}, say("takeOverText")),
    h("div", { class: "row" }, ...ways),
    video,
    status,
    chooser,
    box,
  );
}
