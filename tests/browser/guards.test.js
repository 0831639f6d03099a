// What must not lose an answer, win time or fork a sitting.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Office } from "./office.js";
import { fillDisk, newDevice, Tablet } from "./tablet.js";

const office = new Office();
const url = office.sums("Guards");

/** @param {import("node:test").TestContext} t */
async function seated(t, { fakeClock = false } = {}) {
  const device = await newDevice(t);
  if (fakeClock) await device.clock.install();
  const tablet = await Tablet.open(device, url);
  await tablet.proctor();
  await tablet.seat("s1");
  return { device, tablet };
}

test("a second tab is refused until the first closes, and then resumes the same sitting", async (t) => {
  const { device, tablet } = await seated(t);
  const second = await Tablet.open(device, url);
  await second.shows("open in another tab");
  await tablet.answer();
  const question = await tablet.question();
  await tablet.page.close();
  await second.press("Try again");
  await second.shows("Device check");
  await second.proctor();
  await second.press("Resume the exam");
  assert.deepEqual(await second.question(), question);
});

test("the page refuses to start if it cannot store", async (t) => {
  const device = await newDevice(t);
  await device.addInitScript(fillDisk);
  const tablet = await Tablet.open(device, url);
  await tablet.shows("cannot store answers");
  assert.deepEqual(await tablet.page.locator("button").allInnerTexts(), ["Try again"]);
});

test("no sitting starts without room for it", async (t) => {
  const tablet = await Tablet.open(await newDevice(t), url);
  await tablet.proctor();
  await tablet.handOver("s1");
  await tablet.page.evaluate(fillDisk);
  await tablet.press("Begin the exam");
  await tablet.shows("no room for another sitting");
});

test("an answer that cannot be stored never shows the next question", async (t) => {
  const { tablet } = await seated(t);
  await tablet.answer();
  const question = await tablet.question();
  await tablet.page.keyboard.press("a");
  await tablet.stored();
  await tablet.page.evaluate(fillDisk);
  await tablet.press("Confirm answer");
  await tablet.shows("could not be saved");
  await tablet.press("Try again");
  await tablet.shows("Device check");
  await tablet.proctor();
  await tablet.press("Resume the exam");
  assert.deepEqual(await tablet.question(), question);
});

test("submitting twice answers once", async (t) => {
  const { tablet } = await seated(t);
  await tablet.page.keyboard.press("a");
  await tablet.page.locator("form").evaluate((/** @type {HTMLFormElement} */ form) => {
    form.requestSubmit();
    form.requestSubmit();
  });
  await tablet.shows("Question 2");
  await tablet.proctor();
  assert.match(await tablet.text(), /Answered\s+1\n/);
});

test("setting the clock back and reopening the page wins no time", async (t) => {
  const { device, tablet } = await seated(t, { fakeClock: true });
  await device.clock.fastForward(125_000);
  await tablet.shows(/^7:5\d$/);
  await device.clock.setSystemTime(Date.now() - 3_600_000);
  await device.clock.fastForward(60_000);
  await tablet.shows(/^6:[45]\d$/);
  const seconds = await tablet.secondsLeft();

  await tablet.page.reload();
  await tablet.shows("Device check");
  await tablet.proctor();
  await tablet.press("Resume the exam");
  await tablet.shows("Question 1");
  assert.ok(Math.abs((await tablet.secondsLeft()) - seconds) <= 10);
});

test("a device that has slept waits for the proctor", async (t) => {
  const { device, tablet } = await seated(t, { fakeClock: true });
  await device.clock.setSystemTime(Date.now() + 120_000);
  await tablet.shows("The exam is paused");
  assert.doesNotMatch(await tablet.text(), /twice/);
});

test("the last minute is announced, and the exam ends when the time is up", async (t) => {
  const { device, tablet } = await seated(t, { fakeClock: true });
  await device.clock.fastForward(545_000);
  await tablet.page.getByRole("status").getByText("1 minute left").waitFor({ state: "attached" });
  await device.clock.fastForward(60_000);
  await tablet.shows("The time is up");
});

test("thirty devices from one image, with one clock and one id, give different sittings", async (t) => {
  const device = await newDevice(t);
  await device.clock.setFixedTime(0);
  const { page } = await Tablet.open(device, url);
  const firsts = [];
  for (let copy = 0; copy < 30; copy += 1) {
    // Driven from inside the page, which is many times quicker.
    const first = await page.evaluate(async () => {
      /** @type {(selector: string) => Promise<HTMLInputElement>} */
      const find = async (selector) => {
        while (!document.querySelector(selector)) await new Promise((resolve) => setTimeout(resolve));
        return /** @type {HTMLInputElement} */ (document.querySelector(selector));
      };
      (await find(".panel .primary")).click();
      (await find("#examinee")).value = "s1";
      for (const control of [".desk .primary", "dialog .danger", ".panel .primary"]) (await find(control)).click();
      const text = (await find("#wording")).innerText;
      const options = [...document.querySelectorAll(".options .text")].map((option) => Number(option.textContent));
      const toCode = ["header button:last-child", ".desk .danger", "dialog .danger", ".sittings button"];
      for (const control of toCode) (await find(control)).click();
      const code = (await find(".code")).textContent;
      indexedDB.deleteDatabase("thetabox");
      return { code, text, order: options.map((option) => options.filter((other) => other < option).length).join() };
    });
    firsts.push(first);
    await page.reload();
  }
  assert.ok(new Set(firsts.map(({ text }) => text)).size >= 3, "first questions");
  assert.ok(new Set(firsts.map(({ order }) => order)).size >= 8, "option orders, of 24");
  office.write("results.txt", firsts.map(({ code }) => code).join("\n"));
  assert.equal(new Set(office.table("collect Guards.bank results.txt").map((row) => row.sitting)).size, 30);
});
