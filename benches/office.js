// How long the office's screens take, from the click or the key to the painted screen. `benches/run office` runs it.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { newDevice } from "../tests/browser/tablet.js";
import { LAPTOP } from "../tests/browser/teacher.js";

const [program, folder] = process.argv.slice(2);
const RUNS = 9;

/**
 * Runs in the page. Follows a link, or types in a field, and gives the milliseconds until the outcome is painted.
 * @param {{ link?: string, field?: string, text?: string }} step
 */
async function time({ link, field, text = "" }) {
  const [main, saved] = ["main", "#saved"].map((it) => /** @type {Element} */ (document.querySelector(it)));
  saved.replaceChildren();
  const start = performance.now();
  const isDone = new Promise((resolve) => {
    const watch = new MutationObserver(() => (!main.isConnected || saved.textContent) && resolve(watch.disconnect()));
    watch.observe(document.body, { subtree: true, childList: true });
  });
  if (link) main.appendChild(Object.assign(document.createElement("a"), { href: link })).click();
  const box = field && /** @type {HTMLInputElement} */ (document.querySelector(`[name="${field}"]`));
  if (box) Object.assign(box, { value: text }).dispatchEvent(new Event("input", { bubbles: true }));
  await isDone;
  await new Promise(requestAnimationFrame);
  await new Promise((resolve) => setTimeout(resolve));
  if (document.querySelector(":not(noscript) > .tone-serious, .problem p")) throw new Error(document.body.innerText);
  return performance.now() - start;
}

test("the office's screens", async (t) => {
  const server = spawn(program, ["office", folder, "--no-open"], { stdio: ["ignore", "pipe", "ignore"] });
  t.after(() => server.kill());
  const page = await (await newDevice(t, LAPTOP)).newPage();
  await page.goto(String((await once(server.stdout, "data"))[0]).trim());
  const exams = readdirSync(folder).filter((name) => name.includes("pupils"));
  /** @type {Record<string, string[]>} */
  const rows = {};
  for (const exam of exams.reverse()) {
    const open = (/** @type {string} */ screen) => page.evaluate(time, { link: `${screen}?at=0&exam=${exam}` });
    /** @type {(name: string, step: (run: number) => Promise<number>) => Promise<void>} */
    const measure = async (name, step) => {
      const times = [];
      for (let run = 0; run < RUNS; run += 1) times.push(await step(run));
      times.sort((one, other) => one - other);
      (rows[name] ??= []).push(`${times[RUNS >> 1].toFixed(0)} (${times[RUNS - 1].toFixed(0)})`);
    };
    const type = (/** @type {string} */ field, /** @type {number} */ run) =>
      page.evaluate(time, { field, text: `${1 + (run % 2)}` });
    (rows["the first look at results, which verifies them all"] ??= []).push((await open("collect")).toFixed(0));
    for (const screen of "questions question pupils rules hand-out collect marking keys results next-term".split(" ")) {
      await measure(screen, () => open(screen));
    }
    for (const [screen, field] of [
      ["question", "topic"],
      ["pupils", "cell name"],
      ["rules", "minutes"],
      ["marking", "mark"],
    ]) {
      await open(screen);
      await measure(`a keystroke saved, in ${screen}`, (run) => type(field, run));
    }
    await measure("results, after a new mark", async (run) => {
      await open("marking");
      await type("mark", run + 1);
      return open("results");
    });
  }
  console.log(`\n| median (slowest), ms | ${exams.join(" | ")} |\n|${" --- |".repeat(exams.length + 1)}`);
  for (const [name, cells] of Object.entries(rows)) console.log(`| ${name} | ${cells.join(" | ")} |`);
});
