// A class with a hub: the teacher's side of a lesson, and who is kept out.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import axe from "axe-core";
import { answer, Classroom } from "./classroom.js";
import { PASSPHRASE } from "./office.js";
import { faults, newDevice, Tablet } from "./tablet.js";
import { LAPTOP, serve, Teacher } from "./teacher.js";

/** @type {(tablet: Tablet, name: string) => Promise<void>} */
async function check({ page }, name) {
  const folder = process.env.THETABOX_SCREENSHOTS;
  if (folder) await page.screenshot({ path: join(folder, `hub-${name}.png`) });
  await page.evaluate(axe.source);
  assert.deepEqual(await page.evaluate(faults), [], name);
}

test("a room is admitted, started, paused, given time and ended, and a listener learns nothing", async (t) => {
  const room = await Classroom.open(t);
  const { teacher } = room;
  const [ann, bo, cy] = [await room.join("１"), await room.join(), await room.join("33")];
  assert.equal(await ann.page.evaluate(() => isSecureContext), false);
  await check(ann, "waiting");
  await teacher.shows("Admit all 3");
  assert.doesNotMatch(await bo.page.content(), /Annabel|What is twice/);
  await teacher.check("class-waiting");
  await teacher.press("Admit all 3");
  await cy.shows("This ID is not on the roster");
  await teacher.shows("is not on the class list");
  await check(cy, "picking");
  await cy.press("2 Bobby");
  await cy.shows("The teacher will start the exam.");
  await cy.press("This is not me");
  await cy.press("3 Cyrus");
  await room.rowShows("Cyrus", "Ready");
  await bo.press("2 Bobby");
  await room.rowShows("Bobby", "Ready");
  await teacher.press("Add time: Cyrus");
  await teacher.press("Start the exam");
  const tablets = [ann, bo, cy];
  for (const tablet of tablets) {
    await tablet.press("Begin the exam");
    await tablet.answer();
  }
  const minutes = async () => Promise.all(tablets.map(async (it) => Math.round((await it.secondsLeft()) / 60)));
  assert.deepEqual(await minutes(), [10, 15, 15]);

  await teacher.press("Pause: Annabel");
  await ann.shows("The exam is paused");
  await bo.answer();
  await room.rowShows("Bobby", "2 / 4");
  await teacher.check("class-running");
  await teacher.press("Pause everyone");
  await cy.shows("The exam is paused");
  await teacher.type("Minutes to add", "20");
  await teacher.press("Add time for everyone");
  await teacher.shows("Added 20 minutes.");
  await teacher.press("Resume everyone");
  for (const tablet of tablets) await tablet.page.locator(".question").waitFor();
  assert.deepEqual(await minutes(), [30, 35, 35]);
  await answer(ann, 3);
  await ann.shows("The teacher has the result of Annabel.");
  await check(ann, "done");
  await ann.press("Next examinee");
  await ann.press("1 Annabel");
  await teacher.shows("has already sat this exam");
  await teacher.press("End for everyone");
  await teacher.shows("Results in: 3.");
  await teacher.press("Close the class");
  await teacher.shows("The class is closed");
  assert.deepEqual(
    room.results().map((row) => row.replace(/ (paused|extra-time|incomplete)/g, "")),
    ["1 4", "2 2 unfinished", "3 1 unfinished"],
  );
  assert.deepEqual([teacher.faults, ann.downloads], [[], []]);

  const traffic = Buffer.concat(room.network.capture).toString("latin1");
  const decoded = traffic.replace(/[\w+/]{40,}/g, (text) => Buffer.from(text, "base64").toString("latin1"));
  assert.match(decoded, /sums/, "the title is readable, so decoding works");
  for (const secret of ["What is twice", "Annabel", PASSPHRASE, "KRBFQUQB"]) {
    assert.ok(!traffic.includes(secret) && !decoded.includes(secret), secret);
  }
});

test("the office opens a class on this computer's own address, and its results are collected", async (t) => {
  const { address } = await serve(t);
  const teacher = await Teacher.open(await newDevice(t, LAPTOP), address);
  teacher.page.on("dialog", (dialog) => dialog.accept());
  await teacher.drop({ "sums.csv": "item,question,option_a,option_b,key\nq,What is twice 4?,8,9,A\n" });
  await teacher.shows("Brought in 1 question.");
  await teacher.lock();
  await teacher.press("Open the class");
  await teacher.shows("Pupils open this address");
  const shown = teacher.page.locator(".address .big");
  if ((await shown.count()) === 0) return t.skip("this computer is on no network");
  const url = `http://${await shown.innerText()}/`;
  const tablet = await Tablet.open(await newDevice(t, { offline: false }), url);
  await tablet.type("Examinee ID", "<b>7");
  await tablet.press("Join");
  await teacher.press("Admit this tablet");
  await teacher.press("Start the exam");
  await tablet.press("Begin the exam");
  await tablet.page.locator(".options .choice", { hasText: "8" }).tap();
  await teacher.shows("1 / 1");
  await teacher.press("日本語");
  await teacher.shows("<b>7");
  await teacher.shows("解答中");
  await teacher.check("ja-class");
  await teacher.press("教室を閉じる");
  await teacher.page.locator("#tally").waitFor();
  await teacher.goTo("results");
  await teacher.shows("1 / 1");
  await tablet.shows("No link");
  assert.deepEqual(teacher.faults, []);
});

test("a second class is let in with one button, and a reload gives no more tries at the PIN", async (t) => {
  const room = await Classroom.open(t);
  room.office.write("class.csv", "id\n1\n2\n3\n4\n");
  const tablets = [await room.seat("1"), await room.seat("2")];
  await room.teacher.press("End for everyone");
  await room.teacher.shows("Results in: 2.");
  await room.kill();
  await room.start();
  for (const [place, tablet] of tablets.entries()) {
    // The page then fetches itself again, since its roster is out of date.
    await Promise.all([tablet.page.waitForEvent("load"), tablet.press("Next examinee")]);
    await tablet.press(String(place + 3));
  }
  await room.teacher.press("Allow the next 2 pupils");
  const [tablet] = tablets;
  await tablet.shows("The teacher has ended the exam.");

  const pin = (await room.teacher.page.locator("#help li").last().textContent())?.match(/\d+/)?.[0] ?? "";
  const attempt = async (/** @type {string} */ secret) => {
    await tablet.type("Proctor’s passphrase or PIN", secret);
    await tablet.press("Open");
    await tablet.page.locator("dialog .notice, .desk").first().waitFor();
  };
  await tablet.press("Proctor");
  await attempt(pin);
  await tablet.press("Back to the examinee");
  await tablet.press("Proctor");
  for (let miss = 0; miss < 5; miss += 1) await attempt("0000");
  await tablet.page.reload();
  await tablet.shows("The teacher has ended the exam.");
  await tablet.press("Proctor");
  await attempt(pin);
  await tablet.shows("The PIN was wrong too often.");
});
