// Recordings. A play is counted when it starts, and may be paused but not wound back.

import { ownWriting, say } from "./display.js";
import { button, h, icon } from "./dom.js";
import { addressOf } from "./media.js";

/** @import { App } from "./app.js" */
/**
 * It outlives its controls, so that a screen can be drawn again in the middle of a play.
 * @typedef {{ audio: HTMLAudioElement, ready: Promise<boolean>, isUnderway: boolean, isBroken: boolean }} Recording
 */

/** A second press within this long is the other half of a double tap. */
const DOUBLE_TAP_MILLISECONDS = 500;

/** @type {Map<number, Recording>} By their positions among the bank's media. */
const recordings = new Map();
/** @type {string | false} */
let heardOn = false;

/** @param {number} file */
function controlsOf(file) {
  return [...document.querySelectorAll(`.sound[data-file="${file}"]`)];
}

/** @param {number} file */
function refreshControls(file) {
  for (const controls of controlsOf(file)) controls.dispatchEvent(new Event("refresh"));
}

export function pauseSounds() {
  for (const { audio } of recordings.values()) audio.pause();
}

/**
 * Silences a question that has left the screen, unless the next has the same recording. Its play can go on after a pause
 * in the exam, or when the examinee comes back to it.
 * @param {App} app
 */
export function followScreen({ screen, view, isAsking, about }) {
  const number = screen.kind === "question" ? screen.number : screen.kind === "writing" && screen.place;
  heardOn = isAsking && view === "examinee" && `${screen.kind} ${number}`;
  for (const [file, { audio, isUnderway }] of recordings) {
    if (controlsOf(file).length > 0) continue;
    audio.pause();
    const mayComeBack = heardOn ? about.isFree && isUnderway : isAsking || screen.kind === "held";
    if (mayComeBack) continue;
    recordings.delete(file);
    URL.revokeObjectURL(audio.src);
    audio.removeAttribute("src");
    audio.load();
  }
}

/**
 * @param {App} app
 * @param {number} file
 */
function openRecording({ engine }, file) {
  const audio = new Audio(addressOf(engine, file));
  /** @type {Promise<boolean>} */
  const ready = new Promise((resolve) => {
    audio.addEventListener("loadedmetadata", () => resolve(true));
    audio.addEventListener("error", () => resolve(false));
  });
  const recording = { audio, ready, isUnderway: false, isBroken: false };
  audio.addEventListener("ended", () => (recording.isUnderway = false));
  audio.addEventListener("error", () => (recording.isBroken = true));
  // A headset's button would otherwise start a play that nobody counted.
  audio.addEventListener("play", () => (recording.isUnderway && controlsOf(file).length > 0) || audio.pause());
  for (const event of ["play", "pause", "ended", "error", "timeupdate"]) {
    audio.addEventListener(event, () => refreshControls(file));
  }
  // Safari lets an element play later only if it was loaded during a tap.
  audio.load();
  recordings.set(file, recording);
  return recording;
}

/**
 * Stores that a recording is about to be played, and says whether it may be.
 * @param {App} app
 * @param {number} file
 * @param {number} limit
 */
function countPlay(app, file, limit) {
  return app.within(app.screen, (apply) => {
    const mayPlay = app.engine.plays(file) < limit;
    if (mayPlay) apply({ play: file });
    return mayPlay;
  });
}

/**
 * @param {App} app
 * @param {number} file
 * @param {number | undefined} limit
 */
async function playOrPause(app, file, limit) {
  const [recording, shown] = [recordings.get(file) ?? openRecording(app, file), heardOn];
  const { audio } = recording;
  if (!audio.paused) return audio.pause();
  if (!recording.isUnderway) {
    // A file that this browser cannot play costs no play.
    if (!(await recording.ready) || shown !== heardOn) return;
    if (limit && !(await countPlay(app, file, limit))) return;
    [recording.isUnderway, audio.currentTime] = [true, 0];
  }
  if (shown !== heardOn) return;
  pauseSounds();
  // A play that the browser holds back stays under way, so the next tap starts it at no cost.
  await audio.play().catch(() => undefined);
}

/**
 * @param {App} app
 * @param {number} file
 * @param {number} [limit] The most plays in one sitting.
 */
export function soundControls(app, file, limit) {
  let [isBusy, pressedAt] = [false, -Infinity];
  const press = async () => {
    if (isBusy || toggle.matches("[aria-disabled=true]") || performance.now() - pressedAt < DOUBLE_TAP_MILLISECONDS)
      return;
    [isBusy, pressedAt] = [true, performance.now()];
    await playOrPause(app, file, limit).finally(() => (isBusy = false));
    refreshControls(file);
  };
  const rewind = () => {
    const recording = recordings.get(file);
    if (recording) recording.audio.currentTime = 0;
  };
  const [toggle, again] = [button("", press), button(say("playAgain"), rewind, "plain")];
  const [progress, status] = [h("progress", { "aria-hidden": true }), h("span", { role: "status" })];
  const refresh = () => {
    const { audio, isUnderway, isBroken } = recordings.get(file) ?? {};
    const left = limit ? Math.max(limit - app.engine.plays(file), 0) : Infinity;
    const isPlaying = audio?.paused === false;
    const label = say(isPlaying ? "pause" : isUnderway ? "playOn" : "play");
    if (toggle.textContent !== label) toggle.replaceChildren(icon(isPlaying ? "pause" : "play"), label);
    // A disabled button would drop the keyboard's focus.
    toggle.setAttribute("aria-disabled", String(Boolean(isBroken) || (left === 0 && !isUnderway)));
    again.hidden = Boolean(limit) || !isUnderway;
    progress.value = (isUnderway && audio && audio.currentTime / audio.duration) || 0;
    const plays = limit ? say(left > 0 ? "playsLeft" : "noPlaysLeft", { count: left }) : "";
    const told = isBroken ? say("cannotPlay") : plays;
    if (status.textContent !== told) status.textContent = told;
  };
  refresh();
  const group = { role: "group", "aria-label": say("recording"), ...ownWriting() };
  return h("span", { class: "sound", "data-file": file, ...group, refresh }, toggle, progress, again, status);
}
