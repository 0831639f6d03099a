// How long a page with 64 MiB of media takes to open, unlock and turn a question, with Chromium's CPU slowed four times.

import { randomBytes } from "node:crypto";
import { statSync } from "node:fs";
import { test } from "node:test";
import { crc32, deflateSync } from "node:zlib";
import { tone } from "../tests/browser/media.js";
import { lettered, Office, PASSPHRASE } from "../tests/browser/office.js";
import { newDevice, Tablet } from "../tests/browser/tablet.js";

const [QUESTIONS, SLOWDOWN, RUNS] = [32, 4, 3];

/** A PNG of just under 1 MiB, which is noise and so cannot be compressed. */
function noise(side = 588) {
  /** @type {(name: string, data: Buffer) => Buffer} */
  const chunk = (name, data) => {
    const whole = Buffer.concat([Buffer.alloc(4), Buffer.from(name), data, Buffer.alloc(4)]);
    whole.writeUInt32BE(data.length);
    whole.writeUInt32BE(crc32(whole.subarray(4, -4)), whole.length - 4);
    return whole;
  };
  const header = Buffer.from([0, 0, side >> 8, side & 255, 0, 0, side >> 8, side & 255, 8, 2, 0, 0, 0]);
  const rows = Array.from({ length: side }, () => randomBytes(1 + 3 * side).fill(0, 0, 1));
  const chunks = [
    chunk("IHDR", header),
    chunk("IDAT", deflateSync(Buffer.concat(rows))),
    chunk("IEND", Buffer.alloc(0)),
  ];
  return Buffer.concat([Buffer.from("\x89PNG\r\n\x1a\n", "latin1"), ...chunks]);
}

/**
 * Runs in the page. Submits the form, and gives the milliseconds until the next screen is painted, and its pictures.
 * @param {string} next A selector.
 */
async function submit(next) {
  const [start, form] = [performance.now(), /** @type {HTMLFormElement} */ (document.querySelector("form"))];
  const painted = async (/** @type {() => unknown} */ isDrawn) => {
    do await new Promise(requestAnimationFrame);
    while (!isDrawn());
    await new Promise((resolve) => setTimeout(resolve));
    return performance.now() - start;
  };
  form.requestSubmit();
  const screen = await painted(() => !form.isConnected && document.querySelector(next));
  return { screen, pictures: await painted(() => [...document.images].every((it) => it.naturalWidth && it.complete)) };
}

test("a page with 64 MiB of media", async (t) => {
  const office = new Office();
  const questions = Array.from({ length: QUESTIONS }, (_, n) => {
    office.write(`${n}.png`, noise());
    office.write(`${n}.wav`, tone(132, 200 + n));
    const options = lettered([1, 2, 3, 4].map((times) => `$${times}k+${n}$`));
    return { question: `Solve $\\frac{x-${n}}{3}=k$.`, ...options, key: "C", image: `${n}.png`, audio: `${n}.wav` };
  });
  const url = office.form("large", questions, "", { sealed: true, isFree: true });
  /** @type {Record<string, number[]>} */
  const times = { "open, to the lock screen": [], unlock: [], "turn a question": [], "turn, and show its picture": [] };
  const [opens, unlocks, turns, pictures] = Object.values(times);
  for (let run = 0; run < RUNS; run += 1) {
    const device = await newDevice(t);
    const tablet = new Tablet(await device.newPage());
    const { page } = tablet;
    await (await device.newCDPSession(page)).send("Emulation.setCPUThrottlingRate", { rate: SLOWDOWN });
    await page.goto(url, { timeout: 0 });
    await page.waitForFunction(() => document.getElementById("passphrase"));
    opens.push(await page.evaluate(() => performance.now()));
    await tablet.type("Proctor’s passphrase", PASSPHRASE);
    unlocks.push((await page.evaluate(submit, ".desk")).screen);
    await tablet.seat("s1");
    for (let number = 1; number < QUESTIONS; number += 1) {
      await page.keyboard.press("a");
      await tablet.stored();
      const turn = await page.evaluate(submit, ".question");
      turns.push(turn.screen);
      pictures.push(turn.pictures);
    }
    await device.close();
  }
  const mebibytes = (/** @type {string} */ name) => (statSync(office.path(name)).size / 2 ** 20).toFixed(1);
  console.log(`\n### A bank of ${mebibytes("large.bank")} MiB, in a page of ${mebibytes("large.html")} MiB\n`);
  console.log("| step | median, ms | slowest, ms |\n| --- | --- | --- |");
  for (const [step, all] of Object.entries(times)) {
    all.sort((one, other) => one - other);
    console.log(`| ${step} | ${all[all.length >> 1].toFixed(0)} | ${all[all.length - 1].toFixed(0)} |`);
  }
});
