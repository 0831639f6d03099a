// The whole day on a sealed exam, with a browser that keeps its storage on the disk.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import jsQR from "jsqr";
import { Office, PASSPHRASE } from "./office.js";
import { boot, cutPower, Tablet } from "./tablet.js";

const sealed = true;

/**
 * What a camera pointed at the QR code reads.
 * @param {Tablet} tablet
 */
async function scan({ page }) {
  const picture = (await page.locator(".qr").screenshot()).toString("base64");
  const { width, height, pixels } = await page.evaluate(async (picture) => {
    const image = Object.assign(new Image(), { src: `data:image/png;base64,${picture}` });
    await image.decode();
    const { width, height } = image;
    const canvas = /** @type {OffscreenCanvasRenderingContext2D} */ (
      new OffscreenCanvas(width, height).getContext("2d")
    );
    canvas.drawImage(image, 0, 0);
    return { width, height, pixels: canvas.getImageData(0, 0, width, height).data };
  }, picture);
  return jsQR(pixels, width, height)?.data;
}

test("an exam is sat offline, survives the browser being killed, and is exported and collected", async (t) => {
  const office = new Office();
  office.write("roster.csv", "id,name,extra_minutes\npupil-007,Examinee Seven,5\npupil-008,Examinee Eight,\n");
  const url = office.sums("Doubling", { length: 6, sealed, kiosk: "--roster roster.csv" });
  const profile = office.path("profile");

  // The day before.
  let device = await boot(t, profile);
  let tablet = await Tablet.open(device, url);
  await tablet.press("Device check");
  await tablet.press("Save a test mark");
  await tablet.shows("The mark is saved");
  await tablet.downloaded(/^thetabox-check/);
  await tablet.page.reload();
  await tablet.shows("The mark is saved");
  await cutPower(device);

  device = await boot(t, profile);
  tablet = await Tablet.open(device, url);
  await tablet.press("Yes, it has");
  await tablet.shows("Device check passed");
  await tablet.press("Check again");
  await tablet.shows("has the room and the memory");
  await tablet.press("Back");
  await tablet.shows("Device check passed");
  assert.equal(await tablet.page.evaluate(() => document.activeElement?.id), "passphrase");
  await tablet.page.keyboard.type("not the passphrase");
  await tablet.press("Unlock");
  await tablet.shows("That is not the passphrase");
  await tablet.proctor({ sealed });
  await tablet.handOver("");
  await tablet.type("Examinee ID", "pupil-009");
  await tablet.press("Continue");
  await tablet.shows("not on the roster");
  await tablet.type("Examinee ID", "Pupil-００７");
  await tablet.press("Continue");
  await tablet.shows("Examinee Seven");
  await tablet.shows("15 minutes");
  await tablet.press("Try a practice question");
  await tablet.choose(0);
  await tablet.press("Begin the exam");
  for (const rightly of [true, false, true]) await tablet.answer({ rightly });
  await tablet.setDisplay("200%");
  await tablet.page.keyboard.press("c");
  await tablet.stored();
  const [question, seconds] = [await tablet.question(), await tablet.secondsLeft()];
  assert.match(question.heading, /Question 4/);
  assert.deepEqual(tablet.oddities, []);
  await cutPower(device);

  device = await boot(t, profile);
  tablet = await Tablet.open(device, url);
  await tablet.press("Yes, it has");
  await tablet.press("Back");
  assert.doesNotMatch(await tablet.text(), /twice|pupil/, "the page comes back locked");
  await tablet.proctor({ sealed });
  await tablet.shows("Interrupted");
  await tablet.press("Resume the exam");
  assert.deepEqual(await tablet.question(), question);
  assert.ok(Math.abs((await tablet.secondsLeft()) - seconds) <= 10);
  assert.deepEqual([await tablet.ticked(), await tablet.textSize()], [[2], 2]);
  for (const rightly of [true, true, false]) await tablet.answer({ rightly });
  await tablet.shows("You have finished");
  assert.doesNotMatch(await tablet.text(), /Score|Grade|KRBFQU/);

  await tablet.proctor({ sealed });
  await tablet.shows("1 result is not yet exported");
  await tablet.shows("1 interruption");
  await tablet.press("QR code");
  const whole = tablet.page.getByRole("button", { name: "One code, for a scanner" });
  if (await whole.isVisible()) await whole.tap();
  const scanned = await scan(tablet);
  await tablet.press("Not yet");
  await tablet.saveResults(office.path("results.txt"));
  await tablet.press("Mark as exported");
  await tablet.shows("Every result has been exported");
  assert.equal(`${scanned}\n`, office.read("results.txt"));
  assert.deepEqual(tablet.oddities, []);
  await device.close();

  const [row, ...others] = office.table("collect Doubling.bank results.txt --responses answers.csv");
  assert.deepEqual([row.id, row.answered, others], ["pupil-007", "6", []]);
  assert.match(row.flags, /interrupted/);
  assert.equal(row.theta, office.table("score sums.model answers.csv")[0].theta);

  const stored = readdirSync(profile, { recursive: true, encoding: "utf8" }).map((name) => join(profile, name));
  for (const file of [office.path("Doubling.html"), ...stored]) {
    if (!statSync(file, { throwIfNoEntry: false })?.isFile()) continue;
    const bytes = readFileSync(file);
    for (const secret of [PASSPHRASE, "What is twice", "Examinee Seven", "pupil-007"]) {
      assert.ok(!bytes.includes(secret) && !bytes.includes(secret, 0, "utf16le"), `${file} holds ${secret}`);
    }
  }
});
