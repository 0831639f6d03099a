// Every screen, checked by axe-core and for its layout. THETABOX_SCREENSHOTS=FOLDER also saves a picture of each.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import axe from "axe-core";
import { Office } from "./office.js";
import { faults, newDevice, Tablet } from "./tablet.js";

const FOLDER = process.env.THETABOX_SCREENSHOTS;
const [TABLET, PHONE] = [
  { width: 1024, height: 768 },
  { width: 360, height: 740 },
];
const SETTINGS = [
  { name: "tablet-en", viewport: TABLET, language: "en", choices: [] },
  { name: "phone-ja-large-high", viewport: PHONE, language: "ja", choices: ["2", "high"] },
  { name: "phone-ar", viewport: PHONE, language: "ar", choices: [] },
  { name: "phone-fr-large", viewport: PHONE, language: "fr", choices: ["2"] },
  ...(FOLDER
    ? [
        { name: "phone-en", viewport: PHONE, language: "en", choices: [] },
        { name: "phone-en-large", viewport: PHONE, language: "en", choices: ["2"] },
        { name: "phone-fr", viewport: PHONE, language: "fr", choices: [] },
        { name: "phone-es", viewport: PHONE, language: "es", choices: [] },
        { name: "tablet-ar", viewport: TABLET, language: "ar", choices: [] },
        { name: "tablet-fr", viewport: TABLET, language: "fr", choices: [] },
        { name: "tablet-ja", viewport: TABLET, language: "ja", choices: [] },
        { name: "tablet-en-large-high", viewport: TABLET, language: "en", choices: ["1.5", "high"] },
      ]
    : []),
];
const office = new Office();
office.write("roster.csv", "id,name,extra_minutes\n6A-07,Examinee Seven,5\n6A-08,受験者 八,\n");

for (const { name, viewport, language, choices } of SETTINGS) {
  test(`every screen is accessible: ${name}`, async (t) => {
    const options = { length: 2, rules: `minutes = 40\nlanguage = "${language}"`, kiosk: "--roster roster.csv" };
    const tablet = await Tablet.open(await newDevice(t, { viewport }), office.sums(name, { ...options, sealed: true }));
    const { page } = tablet;
    await tablet.learnLanguage();
    await page.evaluate(axe.source);
    /** @type {string[]} */
    const found = [];
    let count = 0;
    /** @type {(screen: string, selector: string) => Promise<void>} */
    const check = async (screen, selector) => {
      await page.locator(selector).first().waitFor();
      const path = FOLDER && join(FOLDER, `${name}-${String((count += 1)).padStart(2, "0")}-${screen}.png`);
      if (path) await page.screenshot({ path, fullPage: !selector.startsWith("dialog") });
      found.push(...(await page.evaluate(faults)).map((fault) => `${screen}: ${fault}`));
    };

    await tablet.press("Display");
    for (const value of choices) await page.locator(`[value="${value}"]`).check();
    await check("display", "dialog");
    await tablet.press("Close");
    await check("locked", ".panel");
    await tablet.press("Device check");
    await check("device-check", "ol");
    await tablet.press("Save a test mark");
    await check("device-check-saved", ".notice.tone-good");
    await tablet.press("Back");
    await tablet.proctor({ sealed: true });
    await check("desk", ".desk");
    await tablet.type("Examinee ID", "6A-07");
    await check("entitled", "[role=status] .notice");
    await tablet.handOver("");
    await tablet.type("Examinee ID", "nobody");
    await tablet.press("Continue");
    await check("sign-in", "[role=alert] .notice");
    await tablet.type("Examinee ID", language === "ja" ? "6A-08" : "6A-07");
    await tablet.press("Continue");
    await check("welcome", ".facts");
    await tablet.press("Try a practice question");
    await check("practice", ".question");
    await tablet.choose(2);
    await tablet.press("Begin the exam");
    await tablet.answer();
    await page.keyboard.press("b");
    await check("question", ".options :checked");
    await tablet.press("Proctor");
    await check("passphrase", "dialog");
    await tablet.press("Cancel");
    await tablet.proctor({ sealed: true });
    await tablet.press("Pause");
    await check("desk-paused", ".badge.tone-caution");
    await tablet.press("Back to the examinee");
    await check("paused", ".panel");
    await tablet.proctor({ sealed: true });
    await tablet.press("Resume the exam");
    await tablet.answer();
    await check("finished", ".panel");
    await tablet.proctor({ sealed: true });
    await tablet.saveResults(office.path("results.txt"));
    await check("results", ".sittings");
    await tablet.press("QR code");
    await check("qr", "dialog");
    await tablet.press("Mark as exported");
    await check("exported", ".badge.tone-good");
    await page.evaluate(() => reportError(new Error("a fault")));
    await check("stopped", ".emblem.tone-serious");
    assert.deepEqual([...found, ...tablet.oddities], ["Error: a fault"]);
  });
}

test("an exam can be sat with the keyboard alone", async (t) => {
  const tablet = await Tablet.open(await newDevice(t), office.sums("Keys", { length: 2 }));
  await tablet.proctor();
  await tablet.handOver("");
  /** @type {(keys: string[], heading: string) => Promise<void>} */
  const reach = async (keys, heading) => {
    for (const key of keys) await tablet.page.keyboard.press(key);
    await tablet.page.locator("h1:focus", { hasText: heading }).waitFor();
  };
  await reach(["s", "1", "Enter"], "Before you begin");
  await reach(["Tab", "Tab", "Enter"], "Question 1");
  await reach(["ArrowDown", "Tab", "Space"], "Question 2");
  await reach(["c", "Enter"], "You have finished");
});
