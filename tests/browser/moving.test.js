// With no network: the PIN, and a sitting that moves from one tablet to another.

import assert from "node:assert/strict";
import { test } from "node:test";
import { film, withCamera } from "./film.js";
import { Office, PASSPHRASE } from "./office.js";
import { newDevice, Tablet } from "./tablet.js";

const ESSAY = "The tide comes in twice a day, because the moon pulls on the sea. ".repeat(6);

test("a PIN opens the proctor's screen until it is missed five times, and never the lock", async (t) => {
  const tablet = await Tablet.open(await newDevice(t), new Office().sums("sums", { sealed: true }));
  const { page } = tablet;
  await tablet.proctor({ sealed: true });
  await tablet.press("PIN");
  const pin = await page.locator("#pin").inputValue();
  assert.match(pin, /^\d{6}$/);
  await tablet.press("Cancel");
  await tablet.seat("1");
  /** @type {(secret: string, outcome?: string) => Promise<void>} */
  const attempt = async (secret, outcome = "In progress") => {
    if (!(await page.locator("dialog").isVisible())) await tablet.press("Proctor");
    await tablet.type("Proctor’s passphrase or PIN", secret);
    await tablet.press("Open");
    await page.locator("form[aria-busy]").waitFor({ state: "detached" });
    await tablet.shows(outcome);
    if (outcome === "In progress") await tablet.press("Back to the examinee");
  };
  await attempt(pin);
  for (const miss of ["0000", "0001", "0002", "0003"]) await attempt(miss, "Try again");
  await attempt("0004", "The PIN was wrong too often");
  await attempt(pin, "The PIN was wrong too often");
  await attempt(PASSPHRASE);
  await attempt(pin);

  await tablet.proctor({ sealed: true });
  await tablet.press("PIN");
  await page.locator("#pin").fill("２４６８");
  await tablet.press("Use this PIN");
  await tablet.press("Back to the examinee");
  await attempt(pin, "Try again");
  await attempt("2468");
  await page.reload();
  await tablet.type("Proctor’s passphrase", pin);
  await tablet.press("Unlock");
  await tablet.shows("That is not the passphrase.");
});

test("a sitting moves by QR code and then by file, with its answers and its time", async (t) => {
  const office = new Office();
  const questions = [
    { question: "What is twice 4?", option_a: 8, option_b: 9, key: "A" },
    { question: "Why are there tides?", type: "essay", marks: 3 },
  ];
  const url = office.form("tides", questions, "minutes = 30", { isFree: true });
  const first = await Tablet.atDesk(t, url, { id: "7" });
  await first.answer();
  await first.page.locator("textarea").fill(ESSAY);
  await first.page.clock.fastForward(600_000);
  await first.proctor();
  await first.press("Move to another tablet");
  office.write("camera.y4m", await film(first));

  const camera = await withCamera(t, office.path("camera.y4m"));
  const second = await Tablet.open(await camera.newContext({ hasTouch: true }), url);
  await second.proctor();
  await second.press("Take over a sitting");
  await second.press("Go on unchecked");
  await second.press("Use the camera");
  await second.press("Resume the exam");
  assert.equal(await second.page.locator("textarea").inputValue(), ESSAY);
  assert.equal(Math.round((await second.secondsLeft()) / 60), 20);
  await second.page.locator("textarea").fill(`${ESSAY}And the sun.`);
  await second.proctor();
  await second.press("Move to another tablet");
  await second.press("Save it as a file");
  await (await second.downloaded(/^moving-7-/)).saveAs(office.path("moving.txt"));
  await second.press("The other tablet has it");
  await second.shows("Moved to another tablet");
  await second.saveResults(office.path("second.txt"));

  const third = await Tablet.atDesk(t, url);
  await third.press("Take over a sitting");
  await third.press("Go on unchecked");
  await third.page.locator("[type=file]").setInputFiles(office.path("second.txt"));
  await third.shows("That is not a sitting that can go on here.");
  await third.page.locator("[type=file]").setInputFiles(office.path("moving.txt"));
  await third.press("Resume the exam");
  await third.press("Review and hand in");
  await third.confirm("Hand in");
  await third.shows("You have finished");
  await third.proctor();
  await third.saveResults(office.path("third.txt"));

  // Nobody told the first tablet, which is resumed and runs out of time.
  await first.press("Not yet");
  await first.press("Resume the exam");
  await first.page.clock.fastForward(1_800_000);
  await first.shows("The time is up");
  await first.proctor();
  await first.saveResults(office.path("first.txt"));
  const rows = office.table("collect tides.bank first.txt second.txt third.txt moving.txt --written written.csv");
  assert.deepEqual(
    rows.map(({ id, score, flags }) => [id, score, flags]),
    [["7", "1", "paused moved"]],
  );
  assert.ok(office.read("written.csv").includes(`${ESSAY}And the sun.`));
});
