// The proctor's slips and mishaps: double taps, wrong ids, a clock that runs out, and a full device.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Office, PASSPHRASE } from "./office.js";
import { fillDisk, newDevice, Tablet } from "./tablet.js";

const office = new Office();
office.write("roster.csv", "id,name,extra_minutes\nplain,,\nentitled,Ten More,10\nearlier,,\ntyped,,\n");
const rostered = office.sums("Roster", { kiosk: "--roster roster.csv" });
const url = office.sums("Slips");
const sealed = office.sums("Sealed", { sealed: true });

/**
 * The proctor's screen of a sealed exam, with a sitting under way.
 * @param {import("node:test").TestContext} t
 */
async function atSealedDesk(t) {
  const device = await newDevice(t);
  await device.clock.install();
  const tablet = await Tablet.open(device, sealed);
  await tablet.proctor({ sealed: true });
  await tablet.seat("s1");
  await tablet.proctor({ sealed: true });
  return { device, tablet };
}

/** @param {Tablet} tablet */
async function endNow(tablet) {
  await tablet.proctor();
  await tablet.confirm("End now");
}

test("the second tap of two lands on nothing, whatever comes up beneath it", async (t) => {
  const written = [1, 2, 3].map((number) => ({ question: `Explain ${number}.`, type: "written", limit: 20 }));
  const tablet = await Tablet.atDesk(t, office.form("Twice", written), { id: "s1", guarded: true });
  const { page } = tablet;
  /** @type {(name: string, beneath: string) => Promise<void>} The second tap is aimed, so no layout can dodge it. */
  const tapTwice = async (name, beneath) => {
    await page.locator("html:not(.settling)").waitFor();
    // However slow this machine is, the page sees 150 ms between the taps.
    await page.clock.pauseAt((await page.evaluate(() => Date.now())) + 4000);
    await tablet.press(name);
    await page.locator("html.settling").waitFor();
    await page.clock.runFor(150);
    await page.getByRole("button", { name: beneath }).last().tap({ force: true });
    await page.keyboard.press("Enter");
    await page.clock.resume();
    await tablet.stored();
  };
  await tapTwice("Next question", "Next question");
  await tablet.shows("Written question 2");
  await tablet.proctor();
  await tapTwice("Pause", "Resume the exam");
  await tablet.press("Resume the exam");
  await tablet.press("Next question");
  await tablet.shows("Written question 3");
  await tapTwice("Hand in", "Hand in");
  await tablet.shows("Hand in your answers?");
  await tablet.press("Hand in");
  await tablet.shows("You have finished");
  await tablet.proctor();
  await tapTwice("QR code", "Mark as exported");
  assert.ok(await page.locator(".qr").isVisible());
  await tablet.shows("1 result is not yet exported");
});

test("an export mark can be undone, and files name the exam and the device", async (t) => {
  const tablet = await Tablet.atDesk(t, url);
  await tablet.page.getByRole("button", { name: /^Device: \w{4}$/ }).tap();
  await tablet.type("Device’s name", "理科室/3");
  await tablet.press("Rename");
  await tablet.seat("s1");
  await endNow(tablet);
  await (await tablet.downloaded(/^results-Slips-理科室-3-[\d-]{10}-no1-\w+\.txt$/)).saveAs(office.path("own.txt"));
  await tablet.reload();
  assert.match(await tablet.saveResults(office.path("results.txt")), /^results-Slips-理科室-3-/);
  assert.equal(office.read("own.txt"), office.read("results.txt"));
  await tablet.press("Mark as exported");
  await tablet.press("Mark as not exported");
  await tablet.shows("1 result is not yet exported");
  await tablet.reload();
  await tablet.shows("1 result is not yet exported");
  assert.doesNotMatch(await tablet.text(), /Erase/);
});

test("a corrected id gets Hand over's checks, and its own time", async (t) => {
  const tablet = await Tablet.atDesk(t, rostered, { id: "earlier" });
  await endNow(tablet);
  await tablet.seat("plain");
  await tablet.proctor();
  /** @type {(id: string, warning: string, reply: string) => Promise<number>} Gives the minutes left. */
  const correct = async (id, warning, reply) => {
    await tablet.press("Correct ID");
    await tablet.type("Examinee ID", id);
    await tablet.press("Correct ID");
    await tablet.shows(warning);
    await tablet.press(reply);
    await tablet.page.locator("dialog").waitFor({ state: "detached" });
    if (reply !== "Cancel") await tablet.page.locator("dd", { hasText: id }).waitFor();
    return Math.ceil((await tablet.secondsLeft()) / 60);
  };
  assert.equal(await correct("ＥＡＲＬＩＥＲ", "has already taken the exam", "Cancel"), 10);
  assert.equal(await correct("nobody", "not on the roster", "Cancel"), 10);
  assert.equal(await correct("entitled", "from 0 to 10 minutes", "Correct ID"), 20);
  assert.equal(await correct("plain", "from 10 to 0 minutes", "Correct ID"), 10);

  await tablet.confirm("End now");
  await tablet.type("Extra time", "2");
  await tablet.seat("typed");
  await tablet.proctor();
  assert.equal(await correct("entitled", "from 2 to 10 minutes", "Correct ID"), 20);
  await tablet.reload();
  assert.equal(await correct("typed", "from 10 to 2 minutes", "Correct ID"), 12);
});

test("typed minutes never replace a larger entitlement", async (t) => {
  const tablet = await Tablet.atDesk(t, rostered);
  await tablet.type("Extra time", "2");
  await tablet.type("Examinee ID", "entitled");
  await tablet.shows("The roster gives Ten More 10 extra minutes");
  await tablet.press("Hand over");
  await tablet.press("Go on unchecked");
  await tablet.shows("not the 2 typed");
  await tablet.press("Admit");
  await tablet.shows("20 minutes");

  await tablet.proctor();
  await tablet.type("Extra time", "2");
  await tablet.handOver("");
  await tablet.type("Examinee ID", "entitled");
  await tablet.press("Continue");
  await tablet.shows("20 minutes");
});

test("ids that differ in case or width are one person", async (t) => {
  const tablet = await Tablet.atDesk(t, url, { id: "ab1" });
  await endNow(tablet);
  await tablet.handOver("");
  await tablet.type("Examinee ID", "ＡＢ1");
  await tablet.press("Continue");
  await tablet.shows("has already taken the exam");
  await tablet.proctor();
  await tablet.type("Examinee ID", "ＡＢ1");
  await tablet.press("Hand over");
  await tablet.shows("Admit ab1?");
});

test("time is added though the clock ran down beneath the dialog, and runs out once that is cancelled", async (t) => {
  const tablet = await Tablet.atDesk(t, url, { id: "s1" });
  await tablet.proctor();
  for (const [reply, outcome] of /** @type {const} */ ([
    ["Add time", /^(5:0|4:5)\d$/],
    ["Cancel", "Out of time"],
  ])) {
    await tablet.press("Add time");
    await tablet.page.clock.fastForward("11:00");
    await tablet.shows(/^0:01$/);
    await tablet.press(reply);
    await tablet.shows(outcome);
  }
});

test("Add time, left open as the clock runs down, pauses the exam when the proctor's screen closes", async (t) => {
  const { device, tablet } = await atSealedDesk(t);
  await tablet.press("Add time");
  await device.clock.fastForward("11:00");
  await tablet.shows("The exam is paused");
  await tablet.proctor({ sealed: true });
  await tablet.confirm("Add time");
  await tablet.shows("5:01");
});

test("a QR code outlasts the proctor's screen, and marking it then takes the passphrase", async (t) => {
  const { device, tablet } = await atSealedDesk(t);
  await tablet.confirm("End now");
  await tablet.press("QR code");
  await device.clock.fastForward(61_000);
  await tablet.page.locator(".desk").waitFor({ state: "detached" });
  assert.ok(await tablet.page.locator(".qr").isVisible());
  await tablet.press("Mark as exported");
  await tablet.type("passphrase", PASSPHRASE);
  await tablet.press("Open");
  await tablet.shows("Every result has been exported");
});

test("a full device is exported and erased", async (t) => {
  const tablet = await Tablet.atDesk(t, url, { id: "s1" });
  await endNow(tablet);
  await tablet.seat("s2");
  await tablet.page.addInitScript(fillDisk);
  await tablet.reload();
  await tablet.confirm("End now");
  await tablet.saveResults(office.path("results.txt"));
  await tablet.press("Mark as exported");
  await tablet.shows("Storage is full");
  await tablet.confirm("Erase results");
  await tablet.shows("No results yet");
  assert.doesNotMatch(await tablet.text(), /Storage is full/);
  assert.equal(office.table("collect Slips.bank results.txt").length, 2);
  await tablet.page.close();
  const afresh = await Tablet.open(tablet.page.context(), url);
  await afresh.proctor();
  await afresh.shows("No results yet");
});

test("a browser that lacks what the page needs is called too old", async (t) => {
  const lacks = [
    () => Reflect.deleteProperty(AbortSignal, "timeout"),
    () => Reflect.set(WebAssembly, "instantiate", () => Promise.reject(new WebAssembly.CompileError("refused"))),
  ];
  for (const lack of lacks) {
    const device = await newDevice(t);
    await device.addInitScript(lack);
    await (await Tablet.open(device, url)).shows(/needs Chrome or Edge 103, Firefox 115, Safari or iPadOS 16/);
  }
});
