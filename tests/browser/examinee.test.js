// What the examinee sees is saved, can be read, and is told as it happened.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { Office } from "./office.js";
import { Tablet } from "./tablet.js";

const PHONE = { width: 360, height: 740 };
const CHOICE = { question: "What is twice 4?", option_a: 8, option_b: 9, option_c: 10, key: "A" };
const NUMBER = { question: "What is six sevens?", key: 42 };
const office = new Office();
const url = office.form("exam", [CHOICE, NUMBER, { question: "Name a noble gas.", key: "argon" }], "minutes = 10");

/**
 * @param {Tablet} tablet
 * @param {string} name
 */
async function photograph({ page }, name) {
  if (process.env.THETABOX_SCREENSHOTS) await page.screenshot({ path: join(process.env.THETABOX_SCREENSHOTS, name) });
}

test("what is ticked or typed counts when the time runs out, and the end says what that left", async (t) => {
  const tablet = await Tablet.atDesk(t, url, { id: "ticks" });
  const { page } = tablet;
  /** @type {(told: RegExp, next: string) => Promise<void>} */
  const runOut = async (told, next) => {
    await page.clock.fastForward("10:00");
    await tablet.shows("The time is up");
    assert.match(await tablet.text(), told);
    await photograph(tablet, `time-up-before-${next}.png`);
    await tablet.proctor();
    await tablet.seat(next);
  };
  await page.getByRole("radio", { name: "8" }).tap();
  await runOut(/You answered 1 question\. The rest count as wrong\.\s+Score\s+1 of 3/, "types");
  await tablet.answer();
  await tablet.type("Your answer", "42");
  await runOut(/You answered 2 questions.*Score\s+2 of 3/s, "fumbles");
  await tablet.answer();
  await tablet.type("Your answer", "42");
  await tablet.type("Your answer", "42 or so");
  await runOut(/You answered 1 question\. What you typed last was not a number/, "last");

  await tablet.proctor();
  await tablet.saveResults(office.path("results.txt"));
  const rows = office.table("collect exam.bank results.txt");
  assert.deepEqual(Object.fromEntries(rows.map(({ id, score }) => [id, Number(score)])), {
    ticks: 1,
    types: 2,
    fumbles: 1,
  });
  assert.doesNotMatch(rows.map(({ flags }) => flags).join(), /differs/);
});

test("the end screen words a failing grade, and says what unreached questions cost a number right", async (t) => {
  const rules = 'minutes = 10\nscoring.unfinished = "answered"\nstop.min_items = 1\ngrades."優" = 2';
  const tablet = await Tablet.atDesk(t, office.form("graded", [CHOICE, NUMBER], rules), { id: "s1" });
  await tablet.answer();
  await tablet.page.clock.fastForward("10:00");
  await tablet.shows("The rest count as wrong");
  await tablet.setDisplay("日本語");
  await tablet.shows("優未満");
});

test("text put in before the same words keeps what was there, at the limit", async (t) => {
  const essay = office.form("limit", [{ question: "Explain.", type: "written", limit: 20 }]);
  const { page } = await Tablet.atDesk(t, essay, { id: "s1" });
  await page.getByLabel("Your answer").fill("The cat sat on it");
  await page.keyboard.press("Home");
  await page.keyboard.insertText("The dog ran. ");
  assert.equal(await page.getByLabel("Your answer").inputValue(), "TheThe cat sat on it");
});

test("what is ticked or typed outlasts a change of language, the proctor, sleep and a reload", async (t) => {
  const tablet = await Tablet.atDesk(t, url, { id: "s1" });
  const { page } = tablet;
  const upsets = [
    () => tablet.setDisplay("日本語").then(() => tablet.setDisplay("English")),
    () => tablet.proctor().then(() => tablet.press("Back to the examinee")),
    async () => {
      await page.clock.setSystemTime((await page.evaluate(() => Date.now())) + 120_000);
      await tablet.shows("The exam is paused");
      await tablet.proctor();
      await tablet.press("Resume the exam");
    },
    () => tablet.reload().then(() => tablet.press("Resume the exam")),
  ];
  /** @type {(read: () => Promise<unknown>, entry: unknown) => Promise<void>} */
  const outlasts = async (read, entry) => {
    for (const upset of upsets) {
      await upset();
      await page.locator(".question").waitFor();
      assert.deepEqual(await read(), entry);
    }
    await tablet.press("Confirm answer");
  };
  await page.locator(".options input").nth(1).tap();
  await outlasts(() => tablet.ticked(), [1]);
  await tablet.type("Your answer", "4２");
  await outlasts(() => page.getByLabel("Your answer").inputValue(), "4２");
  await tablet.shows("Question 3");
});

test("display settings stay with their sitting, and pass to nobody else", async (t) => {
  const tablet = await Tablet.atDesk(t, url);
  await tablet.handOver("");
  await tablet.type("Examinee ID", "s1");
  await tablet.setDisplay("200%");
  for (const language of ["日本語", "English"]) await tablet.setDisplay(language);
  await tablet.press("Continue");
  await tablet.press("Begin the exam");
  await tablet.shows("Question 1");
  await tablet.reload();
  assert.equal(await tablet.textSize(), 1);
  await tablet.press("Resume the exam");
  await tablet.shows("Question 1");
  assert.equal(await tablet.textSize(), 2);
  await tablet.proctor();
  await tablet.confirm("End now");
  await tablet.setDisplay("200%");
  await tablet.seat("s2");
  assert.equal(await tablet.textSize(), 1);
});

test("arrow keys and typing answer a new question at once", async (t) => {
  const tablet = await Tablet.atDesk(t, url, { id: "s1" });
  const { keyboard } = tablet.page;
  for (const [key, place] of /** @type {const} */ ([
    ["ArrowUp", 2],
    ["ArrowDown", 0],
    ["ArrowRight", 1],
  ])) {
    await keyboard.press(key);
    assert.deepEqual(await tablet.ticked(), [place]);
  }
  await keyboard.press("ABC"[(await tablet.question()).options.indexOf("8")]);
  await keyboard.press("Enter");
  await tablet.shows("Question 2");
  await keyboard.type("42\n");
  await tablet.shows("Question 3");
  await tablet.page.locator("#wording").tap();
  await keyboard.type("argon\n");
  await tablet.shows("3 of 3");
});

test("at 200% on a phone, words and numbers stay whole, a refusal is in view, and a picture grows", async (t) => {
  const lines = Array.from(
    { length: 24 },
    (_, line) => `<text x="20" y="${100 * line + 60}">${"row ".repeat(25)}</text>`,
  );
  office.write("tall.svg", `<svg xmlns="http://www.w3.org/2000/svg" width="900" height="2400">${lines.join("")}</svg>`);
  const words = ["123456789", "1,234,567,890.25", "photosynthesis"];
  const questions = [
    {
      question: "Photosynthetically?",
      option_a: words[0],
      option_b: words[1],
      option_c: words[2],
      key: "A",
    },
    { ...NUMBER, image: "tall.svg", image_alt: "Rows of words" },
  ];
  const tablet = await Tablet.atDesk(t, office.form("large", questions), { id: "s1", viewport: PHONE });
  const { page } = tablet;
  await tablet.setDisplay("200%");
  await photograph(tablet, "large-numbers.png");
  const linesOf = (/** @type {Element} */ element) => {
    const range = new Range();
    range.selectNodeContents(element);
    return range.getClientRects().length;
  };
  for (const word of words) assert.equal(await page.getByText(word).evaluate(linesOf), 1, word);
  assert.equal(await page.getByText(questions[0].question).evaluate(linesOf), 1);
  await tablet.choose(0);

  await tablet.type("Your answer", "42 cm");
  await page.keyboard.press("Enter");
  const refusal = await page.locator("[role=alert] .notice").boundingBox();
  await photograph(tablet, "large-refusal.png");
  assert.ok(refusal && refusal.y >= 64 && refusal.y + refusal.height <= PHONE.height, JSON.stringify(refusal));

  const width = async () => (await page.getByRole("img", { name: "Rows of words" }).boundingBox())?.width ?? 0;
  const fitted = await width();
  while (await page.getByRole("button", { name: "Enlarge" }).isEnabled()) await tablet.press("Enlarge");
  await photograph(tablet, "large-picture.png");
  assert.ok((await width()) >= 900);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.width);
  while (await page.getByRole("button", { name: "Shrink" }).isEnabled()) await tablet.press("Shrink");
  assert.equal(await width(), fitted);
});
