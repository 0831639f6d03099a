// Moving freely in a form, and practice.

import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { tone } from "./media.js";
import { lettered, Office } from "./office.js";
import { faults, Tablet } from "./tablet.js";

const office = new Office();
office.write("long.wav", tone(60));
const ODD = { question: "Which is odd?", ...lettered(["eight", "five"]), key: "B", feedback: "Odd numbers leave 1." };
const HALF = { type: "number", question: "Halve 7.", key: "3.5" };
const WHY = { type: "essay", question: "Why?" };
const ORDER = { type: "order", question: "Start from the Sun.", ...lettered(["Venus", "Earth", "Mars"]) };
const UNSHUFFLED = "[selection]\nshuffle_options = false";
const PHONE = { width: 360, height: 740 };
let banks = 0;

/**
 * @param {import("node:test").TestContext} test
 * @param {Parameters<Office["form"]>[1]} questions
 * @param {string} rules
 * @param {{ isFree?: boolean, viewport?: typeof PHONE }} options
 */
async function sit(test, questions, rules = "", { isFree = true, ...options } = {}) {
  const name = `form-${(banks += 1)}`;
  const url = office.form(name, questions, `${rules}\n${UNSHUFFLED}`, { isFree });
  const tablet = await Tablet.atDesk(test, url, { id: "s1", ...options });
  const { page } = tablet;
  const at = (/** @type {number} */ number) => page.locator("h1", { hasText: `Question ${number} ` }).waitFor();
  const go = (/** @type {string} */ name, /** @type {number} */ number) => tablet.press(name).then(() => at(number));
  const listed = async () => {
    await page.locator(".tiles").waitFor();
    return page.locator(".tiles button").evaluateAll((tiles) => tiles.map((tile) => tile.ariaLabel));
  };
  const collected = async () => {
    await tablet.proctor();
    await tablet.saveResults(office.path(`${name}.txt`));
    return office.table(`collect ${name}.bank ${name}.txt`)[0];
  };
  const isAccessible = async () => {
    await page.evaluate(axe.source);
    await page.clock.resume();
    assert.deepEqual(await page.evaluate(faults), []);
  };
  return { tablet, page, at, go, listed, collected, isAccessible };
}

test("an examinee skips, flags, goes back and sees what is missing, through a restart", async (t) => {
  const { tablet, page, at, go, listed, collected, isAccessible } = await sit(t, [ODD, WHY, HALF, ORDER], "", {
    viewport: PHONE,
  });
  await page.getByLabel("eight").tap();
  await page.getByRole("button", { name: "Flag" }).dblclick();
  await isAccessible();
  await go("Next question", 2);
  await tablet.type("Your answer", "Because.");
  await go("Next question", 3);
  await tablet.type("Your answer, as a number", "half");
  await tablet.press("Next question");
  await tablet.shows("Type one number");
  await tablet.stored();
  await tablet.reload();
  await go("Resume the exam", 3);
  await tablet.press("All questions");
  assert.deepEqual(await listed(), [
    "Question 1, Answered, Flagged",
    "Question 2, Answered",
    "Question 3, Incomplete",
    "Question 4, No answer",
  ]);
  await isAccessible();
  await go("Question 1, Answered, Flagged", 1);
  assert.equal(await page.getByLabel("eight").isChecked(), true);
  await page.keyboard.press("b");
  await page.keyboard.press("Enter");
  await at(2);
  assert.equal(await page.locator("textarea").inputValue(), "Because.");
  await tablet.press("All questions");
  await listed();
  await tablet.press("Hand in");
  for (const text of ["No answer yet: 4.", "can be marked: 3.", "Flagged: 1."]) await tablet.shows(text);
  await tablet.press("Hand in");
  await tablet.shows("1 of 3");
  const { score, stop_reason, flags } = await collected();
  assert.deepEqual([score, stop_reason, flags, tablet.oddities], ["1", "handed-in", "interrupted", []]);
});

test("an order counts only once the examinee moves it or keeps it", async (t) => {
  const { tablet, go, listed } = await sit(t, [WHY, ORDER]);
  await go("Next question", 2);
  await tablet.press("Review and hand in");
  assert.equal((await listed())[1], "Question 2, No answer");
  await tablet.press("Back to the question");
  await tablet.press("Keep this order");
  await tablet.press("Review and hand in");
  assert.equal((await listed())[1], "Question 2, Answered");
});

test("when the time runs out behind the list, every entry counts", async (t) => {
  const { tablet, page, go, listed, collected } = await sit(t, [ODD, ORDER, HALF], "minutes = 1\n[grades]\npass = 2");
  await page.getByLabel("five").tap();
  await go("Next question", 2);
  await go("Next question", 3);
  await tablet.type("Your answer, as a number", "3.5");
  await tablet.press("All questions");
  await listed();
  await page.clock.runFor(62_000);
  await tablet.shows("You answered 2 questions. The rest count as wrong.");
  const { score, grade, stop_reason } = await collected();
  assert.deepEqual([score, grade, stop_reason], ["2", "pass", "time"]);
});

test("a recording goes on with its passage, and a look at another question costs no play", async (t) => {
  const heard = { ...ODD, audio: "long.wav", plays: 1 };
  const { tablet, page, go } = await sit(t, [heard, { ...heard, question: "And which is prime?" }, HALF]);
  const offers = (/** @type {string} */ name) => page.getByRole("button", { name, exact: true }).waitFor();
  await tablet.press("Play");
  await offers("Pause");
  await go("Next question", 2);
  await offers("Pause");
  await go("Next question", 3);
  await go("Previous question", 2);
  await tablet.press("Play on");
  await offers("Pause");
});

for (const [name, viewport] of Object.entries({ tablet: { width: 1024, height: 768 }, phone: PHONE })) {
  test(`a passage keeps its place from question to question: ${name}`, async (t) => {
    const [one, other] = ["Bees dance. ", "Owls hunt. "].map((sentence) => ({ passage: sentence.repeat(500) }));
    const questions = [one, one, other].map((passage, place) => ({ ...ODD, question: `Odd ${place}?`, ...passage }));
    const { page, go, isAccessible } = await sit(t, questions, "", { viewport });
    const scrolledTo = (/** @type {number} */ top) =>
      page.waitForFunction((top) => Math.abs((document.querySelector(".passage")?.scrollTop ?? NaN) - top) < 2, top);
    await page.locator(viewport === PHONE ? ".beside.stacked" : ".beside:not(.stacked)").waitFor();
    await isAccessible();
    const [passage, wording] = await Promise.all([".passage", "#wording"].map((it) => page.locator(it).boundingBox()));
    assert.ok(passage && wording);
    assert.ok(wording.y < viewport.height && wording.x > passage.x + passage.width === (viewport !== PHONE));
    await page.locator(".passage").evaluate((pane) => pane.scrollTo(0, 700));
    await go("Next question", 2);
    await scrolledTo(700);
    await go("Next question", 3);
    await scrolledTo(0);
    await go("Previous question", 2);
    await scrolledTo(700);
  });
}

for (const isFree of [true, false]) {
  test(`a practice shows the key once an answer is final: ${isFree ? "free" : "forward"}`, async (t) => {
    const { tablet, page, go, listed, collected, isAccessible } = await sit(t, [ODD, HALF], "practice = true", {
      isFree,
    });
    await page.getByLabel("eight").tap();
    assert.doesNotMatch(await tablet.text(), /Odd numbers/);
    await tablet.press("Check answer");
    await page.locator(".feedback:focus").waitFor();
    await isAccessible();
    await tablet.reload();
    await go("Resume the exam", 1);
    await page.keyboard.press("b");
    assert.equal(await page.getByLabel("eight").isChecked(), true);
    assert.match(
      await page.locator(".feedback").innerText(),
      /not right\s+The right answer\s+five\s+Odd numbers leave 1/,
    );
    await go(isFree ? "Next question" : "Continue", 2);
    await tablet.type("Your answer, as a number", "3.5");
    await tablet.press("Check answer");
    await tablet.shows("That is right");
    await tablet.press(isFree ? "Review and hand in" : "Continue");
    if (isFree) assert.deepEqual(await listed(), ["Question 1, That is not right", "Question 2, That is right"]);
    if (isFree) await tablet.confirm("Hand in");
    await tablet.shows("1 of 2");
    assert.equal((await collected()).score, "1");
  });
}
