// Several right options, matching, ordering and gaps, by touch and by keyboard.

import assert from "node:assert/strict";
import { test } from "node:test";
import { lettered, Office } from "./office.js";
import { Tablet } from "./tablet.js";

const PLANETS = ["Mercury", "Venus", "Earth", "Mars"];
const CLASSES = { frog: "amphibian", bat: "mammal", gecko: "reptile" };
const PRIMES = { type: "multiple", question: "Which are prime?", ...lettered([2, 4, 7, 9]), key: "A|C", marks: 2 };
const pairs = Object.entries(CLASSES).map((pair) => pair.join(" -> "));
const MATCH = { type: "match", question: "Match each animal to its class.", ...lettered(pairs), marks: 3 };
const ORDER = { type: "order", question: "Order the planets, from the Sun.", ...lettered(PLANETS), marks: 4 };
const GAPS = {
  type: "gaps",
  question: "Ice melts at {#0} °C, is {=lighter ~heavier} than water, and is {=solid}.",
  marks: 3,
};
const office = new Office();
const url = office.form("parts", [PRIMES, MATCH, ORDER, GAPS], "minutes = 10");

/**
 * The score as the office finds it.
 * @param {Tablet} tablet
 */
async function collected(tablet) {
  await (await tablet.downloaded(/^results-/)).saveAs(office.path("results.txt"));
  const [{ score, flags }] = office.table("collect parts.bank results.txt");
  assert.doesNotMatch(flags, /differs/);
  assert.deepEqual(tablet.oddities, []);
  return Number(score);
}

/** @param {Tablet} tablet */
const planets = ({ page }) => page.locator(".order .content").allInnerTexts();

/**
 * @param {Tablet} tablet
 * @param {(planet: string) => Promise<void>} moveUp
 */
async function sortPlanets(tablet, moveUp) {
  for (const [place, planet] of PLANETS.entries()) {
    for (let at = (await planets(tablet)).indexOf(planet); at > place; at -= 1) await moveUp(planet);
  }
}

/**
 * @param {Tablet} tablet
 * @param {string | RegExp} next
 */
async function confirm(tablet, next) {
  await tablet.press("Confirm answer");
  await tablet.shows(next);
}

test("each kind is answered by touch, outlasts a redraw and a reload, and earns its marks", async (t) => {
  const tablet = await Tablet.atDesk(t, url, { id: "s1" });
  const { page } = tablet;
  /** @param {() => Promise<unknown>} read */
  const outlasts = async (read) => {
    const entered = await read();
    for (const language of ["日本語", "English"]) await tablet.setDisplay(language);
    assert.deepEqual(await read(), entered);
    await tablet.stored();
    await tablet.reload();
    await tablet.press("Resume the exam");
    await page.locator(".question").waitFor();
    assert.deepEqual(await read(), entered);
  };
  const values = async () => Promise.all((await page.locator(".part").all()).map((part) => part.inputValue()));

  await tablet.shows("of 4 · 2 marks");
  for (const name of ["2", "4", "7", "4"]) await page.getByRole("checkbox", { name }).tap();
  await outlasts(() => tablet.ticked());
  await confirm(tablet, "Question 2");

  for (const [name, label] of Object.entries(CLASSES))
    await page.getByRole("combobox", { name }).selectOption({ label });
  await outlasts(values);
  await confirm(tablet, "Question 3");

  await sortPlanets(tablet, (planet) => tablet.press(`Move up: ${planet}`));
  await tablet.press("Move down: Earth");
  assert.equal(await page.locator("main [role=status]").textContent(), "Earth is now number 4 of 4.");
  await tablet.press("Move up: Earth");
  await outlasts(() => planets(tablet));
  await confirm(tablet, "Question 4");

  await tablet.type("Gap 1 of 3", "zero");
  await page.getByLabel("Gap 2 of 3").selectOption({ label: "lighter" });
  await tablet.shows("One answer is still blank");
  await tablet.type("Gap 3 of 3", "Solid");
  await confirm(tablet, "Type one number");
  await tablet.type("Gap 1 of 3", "０");
  await outlasts(values);
  await confirm(tablet, "12 of 12");
  assert.equal(await collected(tablet), 12);
});

test("each kind is answered by the keyboard alone", async (t) => {
  const tablet = await Tablet.atDesk(t, url, { id: "s1" });
  const { page } = tablet;
  const { keyboard } = page;
  const press = async (/** @type {string[]} */ ...keys) => {
    for (const key of keys) await keyboard.press(key);
  };
  /** @param {import("playwright-core").Locator} control */
  const tabTo = async (control) => {
    const hasFocus = () => control.evaluate((it) => it.matches(":focus"));
    for (let presses = 0; presses < 40 && !(await hasFocus()); presses += 1) await press("Tab");
    assert.ok(await hasFocus());
  };
  const onward = async (/** @type {string} */ next) => {
    await tabTo(page.getByRole("button", { name: "Confirm answer" }));
    await press("Enter");
    await tablet.shows(next);
  };

  await press("ArrowDown", "ArrowDown", "Space");
  assert.deepEqual(await tablet.ticked(), [1]);
  const { options } = await tablet.question();
  await press("b", ...["2", "7"].map((prime) => "abcd"[options.indexOf(prime)]), "Enter");
  await tablet.shows("Question 2");

  for (const animal of await page.locator(".pairs .content").allInnerTexts()) {
    await press("Tab");
    await keyboard.type(CLASSES[/** @type {keyof CLASSES} */ (animal)]);
  }
  await onward("Question 3");

  await sortPlanets(tablet, async (planet) => {
    await tabTo(page.getByRole("button", { name: `Move up: ${planet}` }));
    await press(planet === "Venus" ? "Space" : "ArrowUp");
  });
  await onward("Question 4");

  await press("0");
  const session = await page.context().newCDPSession(page);
  await session.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Enter", windowsVirtualKeyCode: 229 });
  assert.equal(await page.locator(":focus").inputValue(), "0", "an input method's Enter stays in its gap");
  await keyboard.type("\nlighter\nsolid\n");
  await tablet.shows("12 of 12");
  assert.equal(await collected(tablet), 12);
});

test("ticking everything earns nothing, and the parts that are filled in count when the time runs out", async (t) => {
  const tablet = await Tablet.atDesk(t, url, { id: "s1" });
  const { page } = tablet;
  for (const box of await page.getByRole("checkbox").all()) await box.tap();
  await confirm(tablet, "Question 2");
  for (const name of ["frog", "bat"]) await page.getByRole("combobox", { name }).selectOption({ label: "mammal" });
  await page.clock.fastForward("10:00");
  await tablet.shows("1 of 12");
  assert.equal(await collected(tablet), 1);
});

test("no more than the most can be ticked, and letters reach past ten options", async (t) => {
  const numbers = Array.from({ length: 14 }, (_, place) => place + 1);
  const questions = [{ ...PRIMES, ...lettered(numbers), key: "B|C", limit: 2 }];
  const tablet = await Tablet.atDesk(t, office.form("most", questions), { id: "s1" });
  await tablet.shows("Choose up to 2 answers.");
  await tablet.page.keyboard.type("nka");
  await tablet.shows("Untick one first");
  assert.deepEqual(await tablet.ticked(), [10, 13]);
  await tablet.page.keyboard.type("ka");
  assert.deepEqual(await tablet.ticked(), [0, 13]);
});

test("a double tap on an arrow moves its row once", async (t) => {
  const tablet = await Tablet.atDesk(t, office.form("order", [ORDER]), { id: "s1" });
  const [first, second, ...rest] = await planets(tablet);
  await tablet.page.getByRole("button", { name: `Move up: ${second}` }).dblclick();
  assert.deepEqual(await planets(tablet), [second, first, ...rest]);
  await tablet.page.waitForTimeout(600);
  await tablet.press(`Move up: ${first}`);
  assert.deepEqual(await planets(tablet), [first, second, ...rest]);
});

test("a gap that holds no number is named, marked and given the focus", async (t) => {
  const questions = [{ type: "gaps", question: "{#1} and {#2} are {=numbers}." }];
  const tablet = await Tablet.atDesk(t, office.form("numbers", questions), { id: "s1" });
  const marked = tablet.page.locator("[aria-invalid=true]");
  for (const [place, text] of ["１", "two", "words"].entries()) await tablet.type(`Gap ${place + 1} of 3`, text);
  await confirm(tablet, /^Check gap 2\. Type one number.*fraction/);
  assert.equal(await marked.inputValue(), "two");
  assert.equal(await tablet.page.locator(":focus").inputValue(), "two");
  await tablet.type("Gap 2 of 3", "2");
  assert.equal(await marked.count(), 0);
});
