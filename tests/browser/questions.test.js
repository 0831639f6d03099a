// What a question may hold: markup, Japanese, a picture, or a typed answer.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import axe from "axe-core";
import { csv, Office } from "./office.js";
import { faults, newDevice, Tablet } from "./tablet.js";

const MARKUP = `</script><b>bold</b> <img src="x" onerror="document.title='ran'"> &amp; {{ title }}`;
const TRIANGLE = `<svg xmlns="http://www.w3.org/2000/svg" width="320" height="200">
  <path d="M40 170h240V30z" fill="none" stroke="black" stroke-width="3"/>
  <text x="150" y="194">5 cm</text><text x="284" y="110">3 cm</text></svg>`;

test("markup shows as text, pictures show, and typed answers are marked", async (t) => {
  const office = new Office();
  office.write("triangle.svg", TRIANGLE);
  office.write("exam.toml", `navigation = "forward"\ntitle = '''</title>${MARKUP}'''`);
  office.write(
    "roster.csv",
    csv([
      ["id", "name"],
      ["<i>1</i>", MARKUP],
    ]),
  );
  office.write(
    "items.csv",
    csv([
      ["item", "question", "option_a", "option_b", "key", "image", "image_alt", "format"],
      ["markup", MARKUP, "<u>right</u>", "<!--", "A", "", "", "plain"],
      ["area", "What is the area, in cm²?", "", "", "7.5", "triangle.svg", "A right triangle, 5 cm by 3 cm", ""],
      ["capital", "日本の首都はどこですか。\n漢字で答えなさい。", "", "", "東京", "", "", ""],
    ]),
  );
  office.run("pack --items items.csv --exam exam.toml -o exam.bank --unsealed");
  office.run("kiosk exam.bank -o exam.html --roster roster.csv --show-score");
  const tablet = await Tablet.open(await newDevice(t), office.url("exam.html"));
  const { page } = tablet;
  await page.evaluate(axe.source);
  await tablet.proctor();
  await tablet.seat("<i>1</i>");

  const { text, options } = await tablet.question();
  assert.deepEqual([text, options.toSorted()], [MARKUP, ["<!--", "<u>right</u>"]]);
  assert.equal(await page.locator("header .who").innerText(), `<i>1</i> ${MARKUP}`);
  assert.equal(await page.locator("b, i, u, img").count(), 0);
  await tablet.choose(options.indexOf("<u>right</u>"));

  const picture = page.getByRole("img", { name: "A right triangle, 5 cm by 3 cm" });
  const width = (/** @type {HTMLImageElement} */ image) => image.decode().then(() => image.naturalWidth);
  assert.equal(await picture.evaluate(width), 320);
  await tablet.type("Your answer, as a number", "7.5 cm");
  await tablet.press("Confirm answer");
  await tablet.shows("without units");
  assert.deepEqual(await page.evaluate(faults), []);
  if (process.env.THETABOX_SCREENSHOTS)
    await page.screenshot({ path: join(process.env.THETABOX_SCREENSHOTS, "typed.png") });
  await tablet.type("Your answer, as a number", "７．５");
  await page.keyboard.press("Enter");

  await tablet.shows("Question 3");
  assert.equal((await tablet.question()).text, "日本の首都はどこですか。\n漢字で答えなさい。");
  await tablet.type("Your answer", "東 京。");
  await tablet.press("Confirm answer");
  await tablet.shows("You have finished");
  assert.match(await tablet.text(), /Score\s+3 of 3\b/);
  assert.equal(await page.title(), `</title>${MARKUP}`);
  assert.deepEqual(tablet.oddities, []);
});
