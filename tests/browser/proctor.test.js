// The proctor's screen.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Office } from "./office.js";
import { newDevice, Tablet } from "./tablet.js";

const office = new Office();

test("pausing, adding time, correcting and voiding are kept, and nothing is erased before its export", async (t) => {
  const device = await newDevice(t);
  await device.clock.install();
  const tablet = await Tablet.open(device, office.sums("Desk", { length: 2, kiosk: "--show-score" }));
  await tablet.proctor();
  await tablet.type("Extra time", "2");
  await tablet.seat("mistyped");
  await tablet.shows(/^(12:00|11:5\d)$/);
  await tablet.answer();

  await tablet.proctor();
  await tablet.press("Pause");
  await tablet.shows("Paused");
  const seconds = await tablet.secondsLeft();
  await tablet.confirm("Add time");
  await tablet.press("Correct ID");
  await tablet.type("Examinee ID", "s1");
  await tablet.press("Correct ID");
  await tablet.press("Back to the examinee");
  await tablet.shows("The exam is paused");
  await device.clock.fastForward(3_600_000);
  await tablet.proctor();
  assert.equal(await tablet.secondsLeft(), seconds + 300);
  await tablet.press("Resume the exam");
  await tablet.answer();
  await tablet.shows("You have finished");
  const shownScore = Number((await tablet.text()).match(/Score\s+([\d.]+)/)?.[1]);

  await tablet.proctor();
  await tablet.handOver("");
  await tablet.type("Examinee ID", "s1");
  await tablet.press("Continue");
  await tablet.shows("has already taken the exam");
  await tablet.proctor();
  await tablet.seat("s2");
  await tablet.answer();
  await tablet.proctor();
  await tablet.confirm("End now");
  await tablet.shows("2 results are not yet exported");
  assert.doesNotMatch(await tablet.text(), /Erase/);
  await tablet.saveResults(office.path("early.txt"));
  await tablet.press("Mark as exported");
  await tablet.shows("Erase results");

  await tablet.confirm("Void");
  await tablet.shows("1 result is not yet exported");
  assert.doesNotMatch(await tablet.text(), /Erase|Mark as exported/, "the file is older than the change");
  await tablet.press("Lock");
  await tablet.shows("Device check");
  await tablet.proctor();
  await tablet.shows("1 result is not yet exported");
  await tablet.saveResults(office.path("results.txt"));
  await tablet.press("Mark as exported");
  await tablet.confirm("Erase results");
  await tablet.shows("No results yet");
  await tablet.press("Lock");
  await tablet.shows("Device check");
  await tablet.proctor();
  await tablet.shows("No results yet");
  assert.deepEqual(tablet.oddities, []);

  const [kept, voided] = office.table("collect Desk.bank results.txt");
  assert.deepEqual([kept.id, kept.counts, voided.id, voided.counts], ["s1", "yes", "s2", "no"]);
  for (const flag of ["extra", "corrected"]) assert.ok(kept.flags.includes(flag), kept.flags);
  assert.match(voided.flags, /void/);
  office.write("first.txt", office.read("results.txt").split("\n")[0]);
  assert.match(office.run("inspect first.txt --bank Desk.bank"), /the pause lasted 36\d\d s/);
  assert.ok(Math.abs(Number(kept.score) - shownScore) < 1);
});

test("the proctor's screen takes the passphrase each time, and closes when left alone", async (t) => {
  const device = await newDevice(t);
  await device.clock.install();
  const tablet = await Tablet.open(device, office.sums("Sealed", { sealed: true }));
  await tablet.proctor({ sealed: true });
  await device.clock.fastForward(61_000);
  await tablet.shows("Please wait");
  await tablet.press("Proctor");
  await tablet.type("passphrase", "a guess");
  await tablet.press("Open");
  await tablet.shows("That is not the passphrase");
  await tablet.press("Cancel");
  assert.doesNotMatch(await tablet.text(), /Next examinee/);
});

test("results of another exam on the device are pointed out, and outlast this one's erasing", async (t) => {
  const device = await newDevice(t);
  const [monday, tuesday] = [office.sums("Monday"), office.sums("Tuesday")];
  const first = await Tablet.open(device, monday);
  await first.proctor();
  await first.seat("s1");
  await first.page.close();

  const second = await Tablet.open(device, tuesday);
  await second.proctor();
  await second.shows("sittings of another exam: Monday");
  await second.seat("s1");
  await second.proctor();
  await second.confirm("End now");
  await second.press("QR code");
  await second.press("Mark as exported");
  await second.confirm("Erase results");
  await second.shows("No results yet");

  const again = await Tablet.open(device, monday);
  await again.proctor();
  await again.shows("Interrupted");
  assert.doesNotMatch(await again.text(), /Tuesday/);
});
