// Formulas, passages, tables and the rest of what an author can write. THETABOX_SCREENSHOTS=FOLDER saves pictures.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import axe from "axe-core";
import { tone, triangle } from "./media.js";
import { lettered, Office } from "./office.js";
import { faults, newDevice, Tablet } from "./tablet.js";

const tex = String.raw;
const PASSAGE = `<p>${"The keeper climbed the <em>ninety</em> steps each evening to light the lamp. ".repeat(6)}</p>
  <p><ruby>灯台<rt>とうだい</rt></ruby>の<u>光</u>。H<sub>2</sub>O, 10<sup>3</sup>, <s>no</s> <mark>yes</mark></p>`;
const FORMULAS = {
  question: tex`Solve $\frac{x-1}{3}=k$, given \[f'(x)=\sqrt{x^2+1}+\sum_{i=1}^{n} a_i+\int_0^1 t\,dt+\cancel{2y}-3z+\left(\frac{a}{b}\right)^2\]
and $g(x)=\begin{cases}1 & x>0\\ -x^2+10 & \text{otherwise}\end{cases}$`,
  ...lettered([tex`$3k+1$`, tex`$\frac{k}{3}$`, tex`$\begin{pmatrix}1&2\\3&4\end{pmatrix}$`]),
  key: "A",
};
const row = (/** @type {string} */ tag, /** @type {string[]} */ cells) =>
  `<tr>${cells.map((cell) => `<${tag}>${cell}</${tag}>`).join("")}</tr>`;
const BLOCKS = {
  question: `<table><caption>Rainfall</caption>${row("th", ["", "January", "February", "September", "November"])}
    ${row("td", ["Kyoto", "53", "65", "178", "74"])}</table><ol type="a" start="2"><li>Read it.</li><li>Run:</li></ol>
    <pre><code>for month in year:\n    total += rainfall[month]</code></pre>
    <p><img src="a.svg" alt="First"><img src="b.svg" alt="Second"></p>`,
  ...lettered(['<img src="a.svg" alt="Triangle A">', "<code>total</code>"]),
  key: "A",
  format: "html",
};
const QUESTIONS = [
  FORMULAS,
  BLOCKS,
  { type: "multiple", passage: PASSAGE, question: "What is true?", ...lettered(["Steps", "Lamp", "Lift"]), key: "A|B" },
  { type: "match", question: "Differentiate.", ...lettered([tex`$x^2$ -> $2x$`, tex`$\ln x$ -> $\frac{1}{x}$`]) },
  {
    type: "order",
    question: "From the least.",
    ...lettered([tex`$\frac{1}{2}$`, "One whole", "One and a half"]),
    marks: 1.5,
  },
  {
    type: "gaps",
    question: tex`Half of {#8} is {=four ~five}, or {=$2^2$ ~$2^3$}. It is {=even}.`,
    audio: "a.wav",
    plays: 2,
  },
  { type: "gaps", question: "The primes are {1:MULTIRESPONSE:=2~=3~4} and the least is {1:NUMERICAL:=2}." },
  { type: "essay", passage: PASSAGE, question: tex`Why is $\pi$ not a fraction?` },
];
const office = new Office();
for (const name of ["a", "b"]) office.write(`${name}.svg`, triangle(name));
office.write("a.wav", tone(1));
const url = office.form("content", QUESTIONS);

const PHONE = { width: 360, height: 740 };
for (const { name, choices, ...options } of /** @type {const} */ ([
  { name: "tablet", choices: [] },
  { name: "phone-large-high", choices: ["200%", "High"], viewport: PHONE },
  { name: "forced-colours", choices: [], forcedColors: "active" },
])) {
  test(`every kind of content and answer is accessible: ${name}`, async (t) => {
    const tablet = await Tablet.atDesk(t, url, { id: "s1", ...options });
    const { page } = tablet;
    await page.evaluate(axe.source);
    for (const choice of choices) await tablet.setDisplay(choice);
    const found = [];
    for (let number = 1; number <= QUESTIONS.length; number += 1) {
      const card = await page.locator(".question").elementHandle();
      await page.waitForFunction(() => [...document.images].every((image) => image.naturalWidth > 0));
      for (const box of await page.locator(".options label:first-of-type input").all()) await box.tap();
      for (const menu of await page.locator("select").all()) await menu.selectOption("A");
      await page.evaluate(() => scrollTo(0, 0));
      const folder = process.env.THETABOX_SCREENSHOTS;
      if (folder) await page.screenshot({ path: join(folder, `content-${name}-${number}.png`), fullPage: true });
      found.push(...(await page.evaluate(faults)).map((fault) => `${number}: ${fault}`));
      if (number === QUESTIONS.length) break;
      await tablet.press("Confirm answer");
      await card?.waitForElementState("hidden");
    }
    assert.deepEqual([...found, ...tablet.oddities], []);
  });
}

test("formulas are drawn in the page's own font, and the rest of the content keeps its structure", async (t) => {
  const tablet = await Tablet.atDesk(t, url, { id: "s1" });
  const { page } = tablet;
  const [above, below] = await Promise.all([0, 1].map((at) => page.locator("mfrac > *").nth(at).boundingBox()));
  assert.ok(above && below && above.y + above.height <= below.y);
  assert.deepEqual(await page.evaluate(() => [...document.fonts].map(({ status }) => status)), ["loaded"]);
  await page.getByRole("radio", { name: "3k + 1" }).waitFor();
  await tablet.choose(0);

  await page.getByRole("table", { name: "Rainfall" }).getByRole("columnheader", { name: "January" }).waitFor();
  assert.equal(await page.locator("ol[type=a][start='2'] li").count(), 2);
  assert.equal(await page.locator("pre").innerText(), "for month in year:\n    total += rainfall[month]");
  await page.getByRole("radio", { name: "Triangle A" }).waitFor();
  await page.locator("figure").getByRole("img", { name: "Second" }).waitFor();
  await tablet.choose(0);

  const passage = page.getByRole("region", { name: "Passage" });
  assert.deepEqual(await passage.locator("rt, u, sub, sup").allInnerTexts(), ["とうだい", "光", "2", "3"]);
});

test("a browser with no MathML shows each formula's text form", async (t) => {
  const device = await newDevice(t);
  await device.addInitScript(() => Reflect.deleteProperty(window, "MathMLElement"));
  const tablet = await Tablet.open(device, url);
  await tablet.proctor();
  await tablet.seat("s1");
  assert.match((await tablet.question()).text, /^Solve \(x − 1\)\/3 = k, given/);
});

test("an author's handlers, addresses and styles do not reach the page", async (t) => {
  const question = `<p id="reply" onclick="document.title='ran'" style="position:fixed">&lt;script&gt;1&lt;/script&gt;
    <math><mi href="other.html" onclick="document.title='ran'" style="color:red;background:url(x.png)">x</mi></math></p>`;
  const questions = [{ type: "match", question, ...lettered(["a -> &lt;b&gt;", "b -> c"]), format: "html" }];
  const tablet = await Tablet.atDesk(t, office.form("hostile", questions), { id: "s1" });
  const { page } = tablet;
  await page.locator("mi").tap();
  assert.match((await tablet.question()).text, /^<script>1<\/script>/);
  assert.ok((await page.locator("option").allInnerTexts()).includes("<b>"));
  assert.equal(await page.locator("main :is(script, b, [href], [onclick], #reply, p[style])").count(), 0);
  assert.equal(await page.locator("mi").getAttribute("style"), "color: red;");
  assert.deepEqual([await page.title(), ...tablet.oddities], ["thetabox"]);
});

const MONTHS = "January February March April May June July August September October November December".split(" ");
const WIDE = {
  question: `Wettest?<table>${row("th", MONTHS)}${row("td", Array(12).fill("100.5"))}</table>`,
  ...lettered(["May", "June"]),
  key: "A",
  format: "html",
  audio: "a.wav",
  plays: 2,
};
/** @type {(page: import("playwright-core").Page, name: string) => Promise<unknown>} */
const screenshot = async (page, name) => {
  const folder = process.env.THETABOX_SCREENSHOTS;
  return folder && page.screenshot({ path: join(folder, `content-${name}.png`), fullPage: true });
};

test("an accent is a sign with a width, and keeps its name in the text form", async (t) => {
  const question = tex`$\vec{v}$ $\hat{x}$ $\bar{x}$ $\tilde{x}$ $\dot{x}$ $\overrightarrow{AB}$ $\vec{F}=m\vec{a}$
    $\dddot{x}$ $\widehat{x}$ $\widehat{ABC}$ $\widetilde{x}$ $\overline{x}$ $\overline{i}$`;
  const { page } = await Tablet.atDesk(t, office.form("accents", [{ ...FORMULAS, question }]), { id: "s1" });
  await screenshot(page, "accents");
  for (const name of ["vec(v)", "hat(x)", "bar(x)", "tilde(x)", "dot(x)", "vec(AB)", "bar(i)"]) {
    const accent = page.locator(`math[aria-label="${name}"] mo`).first();
    assert.match((await accent.textContent()) ?? "", /^\P{M}$/u, name);
  }
});

test("on a phone, a formula keeps its short brackets whole and its punctuation beside it", async (t) => {
  const sentences = ["I", "So", "Now", "Then", "Hence", "And so"].map((word) => `${word} we get $x+y=12$,`);
  const question = tex`Let $k=\sqrt{a^2+b^2}+\sum_{i=1}^n i^2+(x+1)(x+2)(x+3)(x+4)$. ${sentences.join(" ")}`;
  const form = office.form("breaks", [{ ...FORMULAS, question }]);
  const { page } = await Tablet.atDesk(t, form, { id: "s1", viewport: PHONE });
  await screenshot(page, "breaks");
  const pieces = await page.locator("#wording math").allTextContents();
  assert.ok(pieces.length > sentences.length + 1);
  for (const piece of pieces) assert.equal(piece.split("(").length, piece.split(")").length, piece);
  const distances = await page.locator(".punctuated").evaluateAll((all) =>
    all.map(({ children: [formula, marks] }) => {
      return marks.getBoundingClientRect().left - (formula.lastElementChild?.getBoundingClientRect().right ?? NaN);
    }),
  );
  assert.deepEqual(
    distances.map((it) => Math.abs(it) < 2),
    Array(sentences.length + 1).fill(true),
  );
});

test("a wide table is shaded on the side that hides more", async (t) => {
  const { page } = await Tablet.atDesk(t, office.form("wide", [WIDE]), { id: "s1", viewport: PHONE });
  const table = page.locator(".table");
  await screenshot(page, "wide");
  assert.match(await table.evaluate((it) => getComputedStyle(it).boxShadow), /-18px/);
  await table.evaluate((it) => it.scrollTo(it.scrollWidth, 0));
  await page.locator(".more-left:not(.more-right)").waitFor();
});

test("a proof sheet prints all of a wide table, and the limit on plays", async (t) => {
  office.form("proof", [WIDE]);
  office.run("questions items.csv -o sheet.html");
  const page = await (await newDevice(t, { viewport: { width: 688, height: 400 } })).newPage();
  await page.goto(office.url("sheet.html"));
  await page.emulateMedia({ media: "print" });
  await screenshot(page, "proof");
  assert.match(await page.locator("body").innerText(), /1 question, with its key\.[^]*Recording: up to 2 plays/);
  const last = await page.locator("td").last().boundingBox();
  assert.ok(last && last.x + last.width <= 688);
});
