// A whole sitting in each of the other engines, with the browser killed in the middle.

import assert from "node:assert/strict";
import { copyFileSync, existsSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { isAbsolute, join } from "node:path";
import { test } from "node:test";
import { By, Key } from "selenium-webdriver";
import { Classroom } from "./classroom.js";
import { controls, ENGINES, launch } from "./engines.js";
import { triangle } from "./media.js";
import { Office, PASSPHRASE } from "./office.js";
import { afterWrites } from "./tablet.js";

const office = new Office();
office.write("triangle.svg", triangle("b"));
const GAPS = String.raw`\[\frac{\cancel{2}\sqrt{b^2}}{2}\] is the {=base ~height} of a {=triangle}.`;
const questions = [
  { question: "What is twice 4?", option_a: 8, option_b: 9, option_c: 10, key: "A" },
  { question: "What is six sevens?", key: 42 },
  { question: GAPS, type: "gaps", image: "triangle.svg", marks: 1 },
  { question: "Why does ice float?", type: "essay", limit: 200 },
];
const url = office.form("exam", questions, 'title = "Engines"\nminutes = 10', { sealed: true });
copyFileSync(office.path("exam.html"), office.path("exam (1).html"));

for (const [name, engine] of Object.entries(ENGINES)) {
  const skip =
    isAbsolute(engine.driver[0]) && !existsSync(engine.driver[0]) && "tests/setup could not install its driver";
  test(`${name} gives an exam, resumes it after being killed, and hands over the result`, { skip }, async (t) => {
    const folders = { profile: office.path(`${name} profile`), downloads: office.path(name.replace(" ", "")) };
    let { browser, cutPower } = await launch(t, engine, folders);
    const { find, shows, type, tap, press } = controls(() => browser);
    const unlock = async () => {
      await shows("This exam is locked");
      await type(PASSPHRASE, Key.ENTER);
      await shows("Results on this device");
    };

    await browser.get(url);
    await press("Device check");
    await press("Save a test mark");
    await shows("has the room and the memory");
    await press("Back");
    await unlock();
    await find('//input[@id="examinee"]').sendKeys("007", Key.ENTER);
    await press("Go on unchecked");
    await press("Begin the exam");
    await tap('//label[div = "8"]/input');
    const ticks = await browser.findElements(By.css(".options .icon"));
    const looks = await Promise.all(ticks.map((tick) => tick.getCssValue("visibility")));
    assert.deepEqual(looks.toSorted(), ["hidden", "hidden", "visible"]);
    const folder = process.env.THETABOX_SCREENSHOTS;
    if (folder) writeFileSync(join(folder, `${name}.png`), await browser.takeScreenshot(), "base64");
    await press("Confirm answer");
    await shows("six sevens");
    await type("42");
    await browser.executeScript(`return (${afterWrites})()`);
    await cutPower();

    ({ browser, cutPower } = await launch(t, engine, folders));
    await browser.get(url);
    await press("Yes, it has");
    await shows("Device check passed");
    await press("Back");
    await unlock();
    await press("Resume the exam");
    assert.equal(await find('//input[@id="reply"]').getAttribute("value"), "42");
    await press("Confirm answer");
    await tap('//option[. = "base"]');
    await find('//input[@class="part"]').sendKeys("triangle");
    await browser.wait(() => browser.executeScript("return document.images[0].naturalWidth === 240"), 30_000);
    const [above, below] = await Promise.all(
      [1, 2].map((at) => find(`//*[local-name() = "mfrac"]/*[${at}]`).getRect()),
    );
    assert.ok(above.y < below.y);
    if (folder) writeFileSync(join(folder, `${name} gaps.png`), await browser.takeScreenshot(), "base64");
    await press("Confirm answer");
    await shows("Why does ice float?");
    await type("It is less dense.");
    await press("Hand in");
    await tap('//button[@type="submit" and . = "Hand in"]');
    await shows("3 of 3");

    // Nobody has saved anything: the result leaves by itself.
    const isResult = (/** @type {string} */ file) =>
      /^results-Engines-.*\.txt$/.test(file) && statSync(join(folders.downloads, file)).size > 0;
    const file = await browser.wait(() => readdirSync(folders.downloads).find(isResult), 30_000);
    const [row] = office.table(`collect exam.bank ${join(folders.downloads, String(file))}`);
    assert.deepEqual([row.id, Number(row.score)], ["007", 3]);
    assert.match(row.flags, /interrupted/);
    if (engine === ENGINES.WebKit) return;
    await browser.get(office.url("exam (1).html"));
    await unlock();
    await shows("look among the downloads");
  });

  // Loopback would be a secure context.
  const own = Object.values(networkInterfaces())
    .flat()
    .find((it) => it?.family === "IPv4" && !it.internal);
  if (name === "Firefox ESR") continue;
  test(
    `${name} joins a class, and opens again with the hub away`,
    { skip: skip || (!own && "no network") },
    async (t) => {
      const room = await Classroom.open(t);
      const { browser } = await launch(t, engine, {
        profile: room.office.path("profile"),
        downloads: room.office.path("saved"),
      });
      const { shows, type, tap, press } = controls(() => browser);
      const address = `http://${own?.address}:${room.port}/`;
      await browser.get(address);
      await shows("pick your name");
      await type("1", Key.ENTER);
      await room.teacher.press("Admit this tablet");
      await room.teacher.press("Start the exam");
      await press("Begin the exam");
      await tap('//label/input[@type="radio"]');
      await press("Confirm answer");
      await room.rowShows("Annabel", "1 / 4");
      await room.kill();
      await browser.get("about:blank");
      await browser.get(address);
      await shows("Your answers are saved on this tablet.");
      await room.start();
      await room.rowShows("Annabel", "Page was closed");
      await room.teacher.press("End: Annabel");
      await shows("The teacher has the result");
      assert.match(room.results().join(), /^1 1 unfinished/);
    },
  );
}
