// Translations, direction, the language of each text, and shortcuts on other keyboards.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import axe from "axe-core";
import { tone, triangle } from "./media.js";
import { lettered, Office } from "./office.js";
import { faults, newDevice, Tablet } from "./tablet.js";

/** @import { Locator } from "playwright-core" */

const FOLDER = process.env.THETABOX_SCREENSHOTS;
const office = new Office();
office.write("a.wav", tone(1));
office.write("a.svg", triangle("x"));
const UNSHUFFLED = "minutes = 10\nselection.shuffle_options = false";
const CHOICE = { question: "DNA هو اختصار لماذا؟", ...lettered(["RNA معدَّل", "-3", "3 أحماض", "It is."]), key: "A" };
const ARABIC = [
  CHOICE,
  { type: "number", question: "إذا كان $2x + 5 = 0$ فما قيمة $x$؟", key: "-2.5", image: "a.svg", marks: 2 },
  { type: "gaps", question: "يغلي الماء عند {#100} درجة، والثلج {=أخف ~أثقل} منه.", audio: "a.wav" },
  { type: "match", question: "صل كل عدد بمعكوسه.", ...lettered(["واحد -> -1", "اثنان -> -2"]), passage: "نص قصير." },
  { type: "order", question: "رتّب الكواكب.", ...lettered(["عطارد", "الزهرة", "الأرض"]) },
  { type: "written", question: "اشرح ما يفعله `f(x);` هنا.", format: "markdown", marks: 3 },
];

/**
 * Seats an examinee in whatever language the page starts in.
 * @param {import("node:test").TestContext} t
 * @param {string} url
 * @param {import("playwright-core").BrowserContextOptions} options
 */
async function seated(t, url, options = {}) {
  const tablet = await Tablet.open(await newDevice(t, options), url);
  await tablet.learnLanguage();
  await tablet.proctor();
  await tablet.seat("7-1");
  return tablet;
}

/**
 * Whether the first character of `one` is drawn to the left of that of `other`.
 * @param {Locator} element
 * @param {string} one
 * @param {string} other
 */
function isLeftOf(element, one, other) {
  const compare = (/** @type {Element} */ root, /** @type {string[]} */ texts) => {
    const [first, second] = texts.map((text) => {
      const [walker, range] = [document.createTreeWalker(root, NodeFilter.SHOW_TEXT), new Range()];
      while (walker.nextNode() && !walker.currentNode.textContent?.includes(text));
      const at = walker.currentNode.textContent?.indexOf(text) ?? -1;
      range.setStart(walker.currentNode, at);
      range.setEnd(walker.currentNode, at + 1);
      return range.getBoundingClientRect().left;
    });
    return first < second;
  };
  return element.evaluate(compare, [one, other]);
}

/** @type {(element: Locator) => Promise<string | undefined>} */
const languageOf = (element) => element.evaluate((it) => it.closest("[lang]")?.getAttribute("lang") ?? undefined);

for (const [name, viewport] of Object.entries({
  tablet: { width: 1024, height: 768 },
  phone: { width: 360, height: 740 },
})) {
  test(`an Arabic exam is mirrored, but for formulas, numbers and code: ${name}`, async (t) => {
    const rules = `title = "PISA اختبار"\nlanguage = "ar-EG"\n${UNSHUFFLED}\n[grades]\n"ناجح" = 3`;
    const tablet = await seated(t, office.form("arabic", ARABIC, rules), { viewport });
    const { page } = tablet;
    await page.evaluate(axe.source);
    const leave = async (/** @type {string} */ screen) => {
      if (FOLDER) await page.screenshot({ path: join(FOLDER, `${name}-ar-kinds-${screen}.png`), fullPage: true });
      assert.deepEqual(await page.evaluate(faults), [], screen);
      const card = await page.locator(".question").elementHandle();
      await page.locator(".question .primary").tap();
      if (screen !== "written") await card?.waitForElementState("hidden");
    };
    const [wording, option] = [page.locator("#wording"), (/** @type {number} */ at) => page.locator(".choice").nth(at)];
    assert.ok(await isLeftOf(wording, "هو", "DNA"));
    assert.ok(await isLeftOf(page.locator(".title"), "اختبار", "PISA"));
    assert.ok(await isLeftOf(page.locator(".who"), "7", "1"));
    assert.ok(await isLeftOf(option(0), "معدَّل", "RNA"));
    assert.ok(await isLeftOf(option(1), "-", "3"));
    assert.ok(await isLeftOf(option(1), "3", "B"));
    assert.ok(await isLeftOf(option(2), "أحماض", "3"));
    assert.ok(await isLeftOf(option(3), "It", "."));
    assert.match(await page.locator(".primary .icon").evaluate((it) => getComputedStyle(it).transform), /^matrix\(-1/);
    for (const key of ["a", "ArrowLeft", "ArrowLeft", "ArrowRight"]) await page.keyboard.press(key);
    assert.deepEqual(await tablet.ticked(), [1]);
    await page.keyboard.press("ArrowUp");
    await leave("choice");

    await tablet.shows("درجتان");
    assert.ok(await isLeftOf(page.locator("math").first(), "2", "0"));
    await page.locator("#reply").fill("-٢٫٥");
    await leave("number");
    await page.locator("input.part").fill("۱۰۰");
    await page.locator("select").selectOption({ label: "أخف" });
    await leave("gaps");
    await page.locator("select").first().selectOption({ label: "-2" });
    await leave("match");
    await leave("order");
    assert.ok(await isLeftOf(wording.locator("code"), "f", ";"));
    await page.locator("#reply").fill("DNA جزيء.");
    await leave("written");
    await tablet.press("Hand in");

    await (await tablet.downloaded(/^results-/)).saveAs(office.path("results.txt"));
    office.run(`collect arabic.bank results.txt --responses ${name}.csv --slips ${name}.html`);
    assert.match(office.read(`${name}.csv`), /7-1,1,1,1\.0+,0\.0+,/);
    assert.deepEqual(tablet.oddities, []);
    await page.goto(office.url(`${name}.html`));
    if (FOLDER) await page.screenshot({ path: join(FOLDER, `${name}-ar-kinds-slip.png`), fullPage: true });
    assert.ok(await isLeftOf(page.locator("dd").first(), "/", "6"));
    assert.ok(await isLeftOf(page.locator(".stats"), "التقدير", "الدرجة"));
  });
}

test("a right-to-left exam with no translation is mirrored, and its English keeps its order", async (t) => {
  const question = { question: "DNA הוא מה?", ...lettered(["כן", "לא"]), key: "A" };
  const { page } = await seated(t, office.form("hebrew", [question], 'language = "he"'));
  if (FOLDER) await page.screenshot({ path: join(FOLDER, "hebrew.png") });
  assert.ok(await isLeftOf(page.locator("#wording"), "הוא", "DNA"));
  assert.ok(await isLeftOf(page.locator("header"), "Display", "Exam"));
  assert.ok(await isLeftOf(page.locator("#hint"), "Choose", "."));
  assert.deepEqual([await languageOf(page.locator("#hint")), await languageOf(page.locator("#wording"))], ["en", "he"]);
});

test("an English exam keeps its direction when the page is put into Arabic", async (t) => {
  const tablet = await seated(t, office.form("english", [{ ...CHOICE, question: "ماء means what?" }], UNSHUFFLED));
  await tablet.setDisplay("العربية");
  assert.equal(await tablet.page.locator("html").getAttribute("dir"), "rtl");
  assert.ok(await isLeftOf(tablet.page.locator("#wording"), "ماء", "means"));
  assert.ok(await isLeftOf(tablet.page.locator(".choice").nth(1), "B", "-"));
});

test("an office's translation is used with its plural forms, and what it lacks is marked as English", async (t) => {
  const forms = 'one = "{count} балл", few = "{count} балла", other = "{count} баллов"';
  office.write(
    "ru.toml",
    `language = "ru"\nname = "Русский"\n[shared]\nmarks = { ${forms} }\n[page]\nquestion = "<b>№{number}"`,
  );
  const questions = [21, 3, 11].map((marks) => ({ ...CHOICE, question: `${marks}?`, marks }));
  const url = office.form("russian", questions, 'language = "ru"');
  office.run("kiosk russian.bank -o russian.html --translation ru.toml");
  const tablet = await seated(t, url);
  const hint = tablet.page.locator("#hint").getByText("Choose one answer.");
  assert.deepEqual([await languageOf(hint), await languageOf(tablet.page.locator("h1"))], ["en", "ru"]);
  for (const heading of ["<b>№1 of 3 · 21 балл", "<b>№2 of 3 · 3 балла", "<b>№3 of 3 · 11 баллов"]) {
    assert.equal((await tablet.question()).heading, heading);
    await tablet.choose(0);
  }
});

test("Japanese titles, names and grades stay Japanese on an English page", async (t) => {
  const url = office.form("japanese", [CHOICE], `title = "直線"\nlanguage = "ja"\n${UNSHUFFLED}\ngrades."合格" = 1`);
  office.write("roster.csv", "id,name,extra_minutes\n7-1,角田 直子,5\n");
  office.run("kiosk japanese.bank -o japanese.html --roster roster.csv --show-score");
  const tablet = await Tablet.open(await newDevice(t), url);
  const check = async (/** @type {string} */ text) => {
    await tablet.page.locator("bdi", { hasText: text }).first().waitFor();
    for (const it of await tablet.page.locator("header, main").getByText(text).all()) {
      assert.equal(await languageOf(it), "ja", text);
    }
    assert.equal(await tablet.page.locator("html").getAttribute("lang"), "en");
  };
  await tablet.setDisplay("English");
  await check("直線");
  await tablet.proctor();
  await tablet.type("Examinee ID", "٧-١");
  await check("角田");
  await tablet.handOver("7-1");
  await check("角田");
  await tablet.press("Begin the exam");
  await tablet.choose(1);
  await check("不合格");
  await tablet.proctor();
  await check("角田");
});

test("a shortcut is the letter that is printed on the key, on any keyboard", async (t) => {
  const tablet = await seated(t, office.form("keys", [CHOICE], UNSHUFFLED));
  const keyboard = await tablet.page.context().newCDPSession(tablet.page);
  /** @type {[layout: string, key: string, code: string, keyCode: number, ticked: number][]} */
  const presses = [
    ["Arabic", "لا", "KeyB", 66, 1],
    ["Russian", "ф", "KeyA", 65, 0],
    ["Russian, whose с is no c", "с", "KeyC", 0, 2],
    ["Greek", "δ", "KeyD", 68, 3],
    ["a Japanese input method", "Process", "KeyB", 229, 1],
    ["AZERTY's Q", "q", "KeyA", 81, 1],
    ["AZERTY's A", "a", "KeyQ", 65, 0],
    ["Dvorak's B", "b", "KeyN", 66, 1],
    ["Arabic AZERTY's A", "ض", "KeyQ", 65, 0],
    ["full width", "Ｃ", "KeyC", 67, 2],
    ["BÉPO's à", "à", "KeyA", 0, 2],
  ];
  for (const [layout, key, code, windowsVirtualKeyCode, ticked] of presses) {
    // Chromium's own input takes no key of two letters.
    if (key === "لا") await tablet.page.dispatchEvent("h1", "keydown", { key, code });
    else await keyboard.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key, code, windowsVirtualKeyCode });
    assert.deepEqual(await tablet.ticked(), [ticked], layout);
  }
});

test("with no script, the page says why in the exam's language and in English", async (t) => {
  const page = await (await newDevice(t, { javaScriptEnabled: false })).newPage();
  await page.goto(office.form("french", [CHOICE], 'language = "fr-CA"'));
  assert.match(await page.locator("main [lang=fr]").innerText(), /JavaScript est désactivé/);
  assert.match(await page.locator("main [lang=en]").innerText(), /JavaScript off/);
});
