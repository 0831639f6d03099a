// Short answers and essays: typed, composed with an input method, cut off, timed out and handed in.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import axe from "axe-core";
import { Office } from "./office.js";
import { boot, cutPower, faults, newDevice, Tablet } from "./tablet.js";

const ESSAY = `</textarea><b>Ice</b> floats, since water expands as it freezes.\n\n${"So lakes freeze from the top. ".repeat(30)}`;

/**
 * @param {Office} office
 * @param {string} rules
 */
function exam(
  office,
  rules,
  wording = ["Name a gas in the air.", "Why does ice float? Explain what follows for lakes."],
) {
  const questions = [
    { question: "What is twice 4?", option_a: 8, option_b: 9, key: "A" },
    { question: wording[0], type: "written", limit: 20 },
    { question: wording[1], type: "essay", limit: 2000, marks: 6 },
  ];
  return office.form("exam", questions, rules);
}

/**
 * @param {Tablet} tablet
 * @param {string} name
 */
async function look({ page }, name) {
  await page.evaluate(axe.source);
  assert.deepEqual(await page.evaluate(faults), []);
  if (process.env.THETABOX_SCREENSHOTS) await page.screenshot({ path: join(process.env.THETABOX_SCREENSHOTS, name) });
}

/**
 * @param {Office} office
 * @returns {string[]}
 */
function collectedAnswers(office) {
  const { written } = JSON.parse(office.run("inspect results.txt --bank exam.bank --json"));
  return written.map((/** @type {{ text: string }} */ { text }) => text);
}

test("an essay survives the browser being killed, even in the middle of a composition", async (t) => {
  const office = new Office();
  const url = exam(office, 'title = "Water"\nminutes = 40\nwritten.minutes = 25');
  const profile = office.path("profile");
  let device = await boot(t, profile);
  let tablet = await Tablet.open(device, url);
  await tablet.proctor();
  await tablet.handOver("007");
  await tablet.shows("25 minutes of your time is kept");
  await look(tablet, "written-welcome.png");
  await tablet.press("Begin the exam");
  await tablet.answer();
  await tablet.shows("Written question 1");
  assert.ok((await tablet.secondsLeft()) > 35 * 60);
  await tablet.press("Next question");
  await tablet.shows("6 marks");
  await tablet.type("Your answer", ESSAY);

  // Saves come and go while the input method holds its text, and must not disturb it.
  const method = await device.newCDPSession(tablet.page);
  const compose = (/** @type {string} */ text) =>
    method.send("Input.imeSetComposition", { text, selectionStart: text.length, selectionEnd: text.length });
  await compose("こおり");
  await sleep(1500);
  await method.send("Input.insertText", { text: "氷" });
  await compose("がうく");
  await sleep(2000);
  await cutPower(device);

  device = await boot(t, profile);
  tablet = await Tablet.open(device, url);
  await tablet.proctor();
  await tablet.press("Resume the exam");
  const box = tablet.page.getByLabel("Your answer");
  assert.equal(await box.inputValue(), `${ESSAY}氷がうく`);
  assert.equal(await box.evaluate((/** @type {HTMLElement} */ element) => element.spellcheck), false);
  await look(tablet, "written-essay.png");
  await tablet.press("Hand in");
  await tablet.shows("Written question 1 has no answer");
  await look(tablet, "written-hand-in.png");
  await tablet.press("Keep writing");
  await tablet.press("Previous question");
  await tablet.shows("Name a gas");
  await box.pressSequentially("Nitrogen, and also some argon");
  await tablet.shows("You have reached the limit");
  await tablet.press("Next question");
  await tablet.confirm("Hand in");
  await tablet.shows("marked later");

  await tablet.proctor();
  await tablet.press("QR code");
  await tablet.shows(/Frame \d+ of \d\d/);
  await tablet.press("Not yet");
  await tablet.saveResults(office.path("results.txt"));
  assert.deepEqual(tablet.oddities, []);
  await device.close();
  assert.deepEqual(collectedAnswers(office), ["Nitrogen, and also s", `${ESSAY}氷がうく`]);

  for (const name of readdirSync(profile, { recursive: true, encoding: "utf8" })) {
    if (!statSync(join(profile, name), { throwIfNoEntry: false })?.isFile()) continue;
    const bytes = readFileSync(join(profile, name));
    assert.ok(!bytes.includes("lakes freeze") && !bytes.includes("lakes freeze", 0, "utf16le"), `${name} holds it`);
  }
});

test("kept time outlasts the first part, and the text so far is the answer when it runs out", async (t) => {
  const office = new Office();
  const wording = ["空気に含まれる気体を一つ挙げ、その性質を書きなさい。", "氷が水に浮く理由を説明しなさい。"];
  const url = exam(office, 'title = "理科"\nminutes = 30\nwritten.minutes = 10', wording);
  const device = await newDevice(t, { viewport: { width: 390, height: 760 } });
  await device.clock.install();
  const tablet = await Tablet.open(device, url);
  const { page } = tablet;
  await tablet.proctor();
  await tablet.seat("008");
  await page.clock.fastForward("20:01");
  await tablet.shows("The time for the first part ran out. You answered 0 questions. The rest count as wrong.");
  await page.keyboard.type("still typing");
  assert.equal(await page.getByLabel("Your answer").inputValue(), "");
  await tablet.type("Your answer", "窒素。燃え");
  await tablet.press("Display");
  await page.getByLabel("日本語").tap();
  await tablet.press("閉じる");
  assert.equal(await page.getByLabel("答え").inputValue(), "窒素。燃え");
  await look(tablet, "written-phone-ja.png");

  await page.clock.pauseAt((await page.evaluate(() => Date.now())) + 5000);
  await tablet.type("答え", "窒素。燃えない");
  await page.clock.fastForward("10:00");
  await tablet.shows("時間になりました");
  await page.clock.resume();
  await tablet.press("監督者");
  await tablet.saveResults(office.path("results.txt"));
  assert.deepEqual(collectedAnswers(office), ["窒素。燃えない"]);
});

test("the end says that the first part ran out, though the rest was handed in", async (t) => {
  const url = exam(new Office(), "minutes = 30\nwritten.minutes = 10");
  const tablet = await Tablet.atDesk(t, url, { id: "008" });
  await tablet.page.clock.fastForward("20:01");
  await tablet.shows("first part ran out");
  await look(tablet, "written-ran-out.png");
  await tablet.press("Next question");
  await tablet.confirm("Hand in");
  await tablet.shows("You have handed in");
  assert.match(await tablet.text(), /first part ran out.*count as wrong/);
  await tablet.proctor();
  await tablet.shows("First part out of time");
});

test("composing at the start of a nearly full answer costs none of its confirmed text", async (t) => {
  const office = new Office();
  const tablet = await Tablet.atDesk(t, exam(office, "minutes = 30"), { id: "009" });
  const { page } = tablet;
  await tablet.answer();
  const confirmed = "𠮷野の空気は窒素と酸素からできている";
  await tablet.type("Your answer", confirmed);
  const method = await page.context().newCDPSession(page);
  const compose = async (/** @type {string} */ text) => {
    await page.keyboard.press("Home");
    await method.send("Input.imeSetComposition", { text, selectionStart: 1, selectionEnd: 1 });
  };
  await compose("ならけんの");
  await tablet.shows("over the limit");
  await method.send("Input.insertText", { text: "奈良県の" });
  await tablet.shows("20 of 20 characters");
  assert.equal(await page.getByLabel("Your answer").inputValue(), `奈良${confirmed}`);

  await page.keyboard.press("Backspace");
  await compose("あいうえお");
  await page.clock.fastForward("30:00");
  await tablet.shows("The time is up");
  await tablet.proctor();
  await tablet.saveResults(office.path("results.txt"));
  assert.deepEqual(collectedAnswers(office), [`あ奈${confirmed}`]);
});
