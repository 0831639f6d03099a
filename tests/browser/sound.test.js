// Recordings, and the limit on their plays.

import assert from "node:assert/strict";
import { test } from "node:test";
import { tone, triangle } from "./media.js";
import { lettered, Office } from "./office.js";
import { newDevice, Tablet } from "./tablet.js";

const HEARD = { question: "What do you hear?", ...lettered(["A tone", "A bell"]), key: "A" };
const office = new Office();
office.write("short.wav", tone(1));
office.write("long.wav", tone(60));
office.write("broken.wav", tone(1).fill(0, 16));
office.write("a.svg", triangle("a"));

let banks = 0;

/** Runs in the page, and lists the players that it starts and the addresses that it has not revoked. */
function watch() {
  const [{ play }, { createObjectURL, revokeObjectURL }] = [HTMLMediaElement.prototype, URL];
  const [players, addresses] = [new Set(), new Set()];
  HTMLMediaElement.prototype.play = function () {
    players.add(this);
    return play.call(this);
  };
  URL.createObjectURL = (blob) => [...addresses.add(createObjectURL(blob))].at(-1);
  URL.revokeObjectURL = (address) => addresses.delete(address) && revokeObjectURL(address);
  const state = () => ({ playing: [...players].filter((it) => !it.paused).length, addresses: addresses.size });
  Reflect.set(window, "media", state);
}

/**
 * @param {import("node:test").TestContext} test
 * @param {Parameters<Office["form"]>[1]} questions
 */
async function sit(test, questions) {
  const device = await newDevice(test);
  await device.addInitScript(watch);
  const tablet = await Tablet.open(device, office.form(`sound-${(banks += 1)}`, questions));
  await tablet.proctor();
  await tablet.seat("s1");
  const media = () => tablet.page.evaluate(() => Reflect.get(window, "media")());
  const offers = (/** @type {string} */ name) => tablet.page.getByRole("button", { name, exact: true }).waitFor();
  return { tablet, media, offers };
}

test("a double tap is one play, and the limit outlasts a reload but not its sitting", async (t) => {
  const { tablet, media, offers } = await sit(t, [{ ...HEARD, audio: "short.wav", plays: 2 }]);
  const { page } = tablet;
  await tablet.shows("2 plays left");
  await page.getByRole("button", { name: "Play", exact: true }).dblclick();
  await offers("Pause");
  await offers("Play");
  await tablet.shows("1 play left");
  await tablet.reload();
  await tablet.press("Resume the exam");
  await tablet.shows("1 play left");
  await page.getByRole("button", { name: "Play", exact: true }).press("Space");
  await offers("Pause");
  await offers("Play");
  await page.keyboard.press("Space");
  await tablet.shows("No plays left");
  assert.equal((await media()).playing, 0);
  await tablet.choose(0);
  await tablet.proctor();
  await tablet.seat("s2");
  await tablet.shows("2 plays left");
  assert.deepEqual(tablet.oddities, []);
});

test("a play goes on through a redraw, waits for the proctor, and stops with its question", async (t) => {
  const questions = [
    { ...HEARD, audio: "long.wav", plays: 1 },
    { ...HEARD, question: "And see?", image: "a.svg" },
  ];
  const { tablet, media, offers } = await sit(t, questions);
  await tablet.press("Play");
  await offers("Pause");
  for (const language of ["日本語", "English"]) await tablet.setDisplay(language);
  assert.deepEqual(await media(), { playing: 1, addresses: 1 });
  await tablet.proctor();
  assert.equal((await media()).playing, 0);
  await tablet.press("Back to the examinee");
  await tablet.press("Play on");
  await offers("Pause");
  await tablet.choose(0);
  await tablet.page.waitForFunction(() => document.images[0].complete && document.images[0].naturalWidth > 0);
  assert.deepEqual(await media(), { playing: 0, addresses: 0 });
});

test("a recording that the browser cannot play says so", async (t) => {
  const { tablet } = await sit(t, [{ ...HEARD, audio: "broken.wav", plays: 1 }]);
  await tablet.press("Play");
  await tablet.shows("cannot play the recording");
  await tablet.reload();
  await tablet.press("Resume the exam");
  await tablet.shows("1 play left");
});
