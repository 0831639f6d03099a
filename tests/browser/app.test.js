// A teacher's whole job in `thetabox office`. THETABOX_SCREENSHOTS=FOLDER saves a picture of each screen.

import assert from "node:assert/strict";
import { test } from "node:test";
import { film, withCamera } from "./film.js";
import { newDevice, Tablet } from "./tablet.js";
import { LAPTOP, serve, Teacher } from "./teacher.js";

const MOODLE = `<?xml version="1.0" encoding="UTF-8"?><quiz>
<question type="multichoice"><name><text>prime</text></name><questiontext format="html"><text>Which is prime?</text></questiontext>
<single>true</single><answer fraction="100"><text>seven</text></answer><answer fraction="0"><text>nine</text></answer></question>
<question type="shortanswer"><name><text>round</text></name><questiontext format="html"><text>Name a round shape.</text></questiontext>
<answer fraction="100"><text>circle</text></answer></question>
<question type="essay"><name><text>why</text></name><questiontext format="html"><text>Why is 2 prime?</text></questiontext>
<defaultgrade>3</defaultgrade></question></quiz>`;

/**
 * Sits the Moodle quiz, and leaves the tablet on the proctor's screen.
 * @param {import("node:test").TestContext} t
 * @param {string} url
 * @param {string[]} answers The id, and then the three answers.
 */
async function sit(t, url, [id, option, ...typed]) {
  const tablet = await Tablet.open(await newDevice(t), url);
  await tablet.proctor({ sealed: true });
  await tablet.seat(id);
  await tablet.choose((await tablet.question()).options.indexOf(option));
  for (const text of typed) {
    const card = await tablet.page.locator(".question").elementHandle();
    await tablet.page.locator(".question").getByRole("textbox").fill(text);
    await tablet.page.locator(".question .primary").tap();
    if (await tablet.page.locator("dialog").isVisible()) await tablet.page.locator("dialog .primary").tap();
    await card?.waitForElementState("hidden");
  }
  await tablet.proctor({ sealed: true });
  return tablet;
}

test("from a Moodle export to printed results, by file and by camera", async (t) => {
  const { office, address } = await serve(t);
  const browser = await withCamera(t, office.path("camera.y4m"));
  const teacher = await Teacher.open(await browser.newContext(LAPTOP), address);
  const { page } = teacher;
  await teacher.check("welcome");
  await teacher.drop({ "Numbers.xml": MOODLE });
  await teacher.shows("Brought in 3 questions.");
  await teacher.check("questions");

  await teacher.press("Next: Pupils →");
  await teacher.type("Paste or type pupils, one to a line", "Ann Lee\nBo Yang\nCy Ode");
  await teacher.press("Add these pupils");
  await teacher.shows("Added 3 pupils.");
  await teacher.check("pupils");
  await teacher.press("Next: Rules →");
  await teacher.saves(() => teacher.type("Grade 1", "pass"));
  await teacher.saves(() => teacher.type("Lowest score 1", "1"));
  await teacher.saves(() => page.getByLabel("Pupils can go back").uncheck());
  await teacher.check("rules");

  await teacher.goTo("hand-out");
  await teacher.press("Try the exam");
  await page.frameLocator("iframe").getByRole("button", { name: "Open" }).click();
  await page.frameLocator("iframe").getByLabel("Examinee ID").waitFor();
  await teacher.check("trial");
  await teacher.lock();
  await teacher.check("hand-out");
  await teacher.download("Save the recovery key", office.path("kept.txt"));
  assert.equal(office.read("kept.txt"), office.read("recovery.key"));
  await teacher.download("Get the file for tablets", office.path("tablets.html"));

  const ann = await sit(t, office.url("tablets.html"), ["1", "seven", "disc", "Only 1 and 2 divide it."]);
  await ann.saveResults(office.path("ann.txt"));
  const bo = await sit(t, office.url("tablets.html"), ["2", "nine", "circle", "It is small."]);
  await bo.press("QR code");
  office.write("camera.y4m", await film(bo));

  await teacher.goTo("collect");
  await teacher.drop({ "results.txt": office.read("ann.txt") });
  await teacher.shows("1 of 3 have been collected");
  await teacher.press("Use the camera");
  await teacher.shows("✓ 2 Bo Yang");
  await teacher.check("camera");
  await teacher.press("Done");
  assert.equal(await page.locator(".people").innerText(), "3 Cy Ode");
  await teacher.check("collect");

  await teacher.goTo("marking");
  for (const key of ["3", "Enter", "1", "Enter"]) await page.keyboard.press(key);
  await teacher.shows("0 to mark");
  await teacher.check("marking");
  await page.keyboard.press("Enter");
  await teacher.press("Accept: disc");
  await teacher.shows(/Ann Lee: 4.* → 5/);
  await teacher.check("keys");
  await teacher.goTo("results");
  const scores = await page.locator("tbody td:nth-of-type(2)").allInnerTexts();
  assert.deepEqual(
    scores.map((score) => parseFloat(score)),
    [1 + 1 + 3, 0 + 1 + 1],
  );
  await teacher.check("results");
  await teacher.press("Slips for pupils");
  await page.frameLocator("iframe").getByText("Ann Lee").waitFor();
  await teacher.check("slips");
  const slips = /** @type {import("playwright-core").Frame} */ (page.mainFrame().childFrames().at(0));
  await slips.evaluate(() => Object.assign(window, { print: () => (document.title = "printed") }));
  await teacher.press("Print");
  assert.equal(await slips.title(), "printed");
  await teacher.goTo("next-term");
  await teacher.check("next-term");

  await teacher.press("日本語");
  await page.locator("html[lang=ja]").waitFor();
  for (const screen of ["questions", "pupils", "rules", "hand-out", "collect", "marking", "keys", "results"]) {
    await teacher.goTo(screen);
    await teacher.check(`ja-${screen}`);
  }
  assert.deepEqual(teacher.faults, []);
});

test("a question is written beside its preview, and each of the example's can be shown", async (t) => {
  const { office, address } = await serve(t);
  const teacher = await Teacher.open(await newDevice(t, LAPTOP), address);
  const { page } = teacher;
  await teacher.press("Open the example");
  await teacher.press("Which of these is a prime number?");
  for (let number = 1; number <= 8; number += 1) {
    await teacher.shows(`Question ${number} of 8`);
    assert.equal(await page.locator(".problem").innerText(), "");
    await teacher.check(`editor-${number}`);
    await teacher.press(number < 8 ? "Next question →" : "Write another");
  }
  await teacher.shows("Write the question.");
  await page.keyboard.type("What is $2^3$?");
  await page.locator("#preview msup").waitFor();
  for (const [at, option] of ["6", "8", "9", "12"].entries()) await teacher.type(`Option ${at + 1}`, option);
  await teacher.shows("Mark the right option.");
  await teacher.check("editor-problem");
  await page.getByLabel("Right 2").check();
  await page.locator("#preview li:has(.verdict)").getByText("8").waitFor();
  assert.match(office.read("Example quiz/items.csv"), /^q9,What is \$2\^3\$\?,6,8,9,12,B,/m);

  await teacher.press("Done");
  await teacher.press("Delete q9");
  await teacher.shows("8 questions");
  await teacher.press("Undo");
  await teacher.shows("9 questions");
  await teacher.check("example");
  await page.setViewportSize({ width: 400, height: 740 });
  await teacher.check("narrow");
  assert.deepEqual(teacher.faults, []);
});

test("edits outlast a second tab, Excel and a killed office", async (t) => {
  const { office, server, address } = await serve(t);
  const laptop = await newDevice(t, LAPTOP);
  const first = await Teacher.open(laptop, address);
  await first.press("Open the example");
  await first.press("Which of these is a prime number?");
  await first.shows("Question 1 of 8");
  const second = await Teacher.open(laptop, first.page.url());
  const items = () => office.read("Example quiz/items.csv");

  office.write("Example quiz/items.csv", items().replace("circumference", "perimeter"));
  await first.saves(() => first.type("Question", "From the first tab"));
  await second.type("Question", "From the second tab");
  await second.shows("This was changed in another tab or program");
  assert.doesNotMatch(items(), /second tab/);
  await second.saves(() => second.press("Keep mine"));
  assert.match(items(), /From the first tab[^]*perimeter[^]*From the second tab/);

  await first.saves(() => first.type("Topic", "primes"));
  server.kill("SIGKILL");
  await first.type("Topic", "lost");
  await first.shows("The office is not running");
  const again = await Teacher.open(laptop, (await serve(t, office)).address);
  await again.check("home");
  await again.press("Example quiz");
  await again.press("From the first tab");
  assert.equal(await again.page.getByLabel("Topic").inputValue(), "primes");
  assert.deepEqual([...first.faults, ...second.faults, ...again.faults], []);
});
