// Chromium as a tablet, and the things that people do with the page. Controls are found as a screen reader finds them.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after } from "node:test";
import { chromium } from "playwright-core";
import { PASSPHRASE } from "./office.js";

/** @import { Browser, BrowserContext, BrowserContextOptions, Download, Page } from "playwright-core" */

const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
export const LAUNCH = {
  executablePath: process.env.THETABOX_CHROMIUM ?? onPath.find(existsSync),
  // A name like `hub.test` is no secure context, as a hub's address is none. Loopback would hide that.
  args: ["--disable-quic", "--no-proxy-server", "--host-resolver-rules=MAP *.test 127.0.0.1"],
};
const SCREEN = { viewport: { width: 1024, height: 768 }, hasTouch: true };

/** @type {Promise<Browser> | undefined} */
let shared;
after(async () => (await shared)?.close());

/**
 * A device whose storage lasts for one test.
 * @param {import("node:test").TestContext} test
 * @param {BrowserContextOptions} options
 */
export async function newDevice(test, options = {}) {
  shared ??= chromium.launch(LAUNCH);
  const device = await (await shared).newContext({ ...SCREEN, offline: true, ...options });
  test.after(() => device.close());
  return device;
}

/**
 * Starts a browser whose storage is on the disk, in `profile`.
 * @param {import("node:test").TestContext} test
 * @param {string} profile
 */
export async function boot(test, profile) {
  const device = await chromium.launchPersistentContext(profile, { ...LAUNCH, ...SCREEN, offline: true });
  test.after(() => device.close());
  return device;
}

/**
 * Kills each of this browser's processes with SIGKILL.
 * @param {BrowserContext} device
 */
export async function cutPower(device) {
  const browser = /** @type {Browser} */ (device.browser());
  const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  const gone = new Promise((resolve) => browser.on("disconnected", resolve));
  for (const { id } of processInfo) {
    try {
      process.kill(id, "SIGKILL");
    } catch (error) {
      assert.match(String(error), /ESRCH/, "it had already gone down with another");
    }
  }
  await gone;
}

/** Runs in the page after axe-core, and lists what is inaccessible, too small to touch or off the side of the screen. */
export async function faults() {
  const { violations } = await /** @type {typeof import("axe-core")} */ (Reflect.get(window, "axe")).run({
    preload: false,
  });
  const small = [...document.querySelectorAll("button, input, select, summary")].filter((control) => {
    const { width, height } = control.getBoundingClientRect();
    return width > 0 && Math.min(width, height) < 44;
  });
  const frames = [document.documentElement, ...document.querySelectorAll("dialog")];
  return [
    ...violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
    ...small.map((control) => `small: ${control.outerHTML}`),
    ...frames.filter((frame) => frame.scrollWidth > frame.clientWidth).map((frame) => `wide: ${frame.tagName}`),
  ];
}

/** Runs in the page, and makes its writes fail as they do on a full disk. */
export function fillDisk() {
  IDBObjectStore.prototype.add = IDBObjectStore.prototype.put = () => {
    throw new DOMException("the disk is full", "QuotaExceededError");
  };
}

/** Runs in the page. A transaction waits for those that began before it, and a write may queue behind another. */
export async function afterWrites() {
  const opening = indexedDB.open("thetabox");
  await new Promise((resolve) => (opening.onsuccess = resolve));
  for (let round = 0; round < 3; round += 1) {
    await new Promise((resolve) => (opening.result.transaction("records", "readwrite").oncomplete = resolve));
  }
  opening.result.close();
}

/** Runs in the page. A test taps only what it has found, so it need not wait out the guard against double taps. */
function skipGuard() {
  const lower = () => document.querySelector(".settling")?.classList.remove("settling");
  new MutationObserver(lower).observe(document, { subtree: true, attributeFilter: ["class"] });
}

export class Tablet {
  /** @type {string[]} Requests for anything but the page, and complaints in the console. */
  oddities = [];

  /** @type {Download[]} */
  downloads = [];

  /** Turns the English name of a control into the page's language. */
  translate = (/** @type {string} */ name) => name;

  /** @param {Page} page */
  constructor(page) {
    this.page = page;
  }

  /**
   * @param {BrowserContext} device
   * @param {string} url
   */
  static async open(device, url, { guarded = false } = {}) {
    const tablet = new Tablet(await device.newPage());
    const { page, oddities } = tablet;
    page.setDefaultTimeout(20_000);
    page.on(
      "request",
      (request) => request.url() === url || request.url().startsWith("blob:") || oddities.push(request.url()),
    );
    page.on("console", (message) => oddities.push(message.text()));
    page.on("pageerror", (error) => oddities.push(String(error)));
    page.on("dialog", (dialog) => dialog.accept());
    page.on("download", (download) => tablet.downloads.push(download));
    if (!guarded) await page.addInitScript(skipGuard);
    await page.goto(url);
    await page.locator("h1").waitFor();
    return tablet;
  }

  /**
   * Opens an unsealed exam on a device with a clock that the test can wind, and seats an examinee if one is named.
   * @param {import("node:test").TestContext} test
   * @param {string} url
   * @param {BrowserContextOptions & { id?: string, guarded?: boolean }} options
   */
  static async atDesk(test, url, { id, guarded, ...options } = {}) {
    const device = await newDevice(test, options);
    await device.clock.install();
    const tablet = await Tablet.open(device, url, { guarded });
    await tablet.proctor();
    if (id) await tablet.seat(id);
    return tablet;
  }

  /** Finds controls from now on by their names in the language that the page is in. */
  async learnLanguage() {
    /** @type {typeof import("../../host/kiosk/page/scripts/bidi.js").LANGUAGES} */
    const { translations } = JSON.parse((await this.page.locator("#words").textContent()) ?? "");
    const language = await this.page.locator("html").getAttribute("lang");
    const [english, own] = [translations[0].phrases, translations.find((it) => it.language === language)?.phrases];
    const keyOf = (/** @type {string} */ name) => Object.keys(english).find((key) => english[key]?.other === name);
    this.translate = (name) => own?.[keyOf(name) ?? ""]?.other ?? name;
  }

  /** Loads the page afresh, and opens the proctor's screen. */
  async reload() {
    await this.page.reload();
    await this.shows(this.translate("Device check"));
    await this.proctor();
  }

  /** The dialog if one is open, or else the page. */
  get #front() {
    return this.page.locator("body:not(:has(dialog)), dialog");
  }

  /** @type {(name: string) => Promise<void>} */
  press = (name) =>
    this.#front
      .getByRole("button", { name: this.translate(name), exact: true })
      .first()
      .tap();

  /** @type {(label: string, text: string) => Promise<void>} */
  type = (label, text) => this.#front.getByLabel(this.translate(label)).fill(text);

  /** @type {(text: string | RegExp) => Promise<void>} */
  shows = (text) => this.page.locator("body > :not(script)").getByText(text).first().waitFor();

  /** @type {() => Promise<string>} */
  text = () => this.page.locator("body").innerText();

  /** @param {string} name A button that asks first, and the button that agrees. */
  async confirm(name) {
    await this.press(name);
    await this.press(name);
    await this.page.locator("dialog").waitFor({ state: "detached" });
  }

  /** Opens the proctor's screen, from the lock or from an examinee's screen. */
  async proctor({ sealed = false } = {}) {
    const isLocked = await this.page.getByRole("button", { name: this.translate("Device check") }).isVisible();
    if (!isLocked) await this.press("Proctor");
    if (sealed) await this.type("Proctor’s passphrase", PASSPHRASE);
    if (sealed || isLocked) await this.press(sealed && isLocked ? "Unlock" : "Open");
    await this.page.locator(".desk").waitFor();
  }

  /**
   * From the proctor's screen to the instructions, or to signing in if there is no id.
   * @param {string} id
   */
  async handOver(id) {
    await this.type("Examinee ID", id);
    await this.press("Hand over");
    await this.page.locator("dialog, .panel").waitFor();
    if (await this.page.locator("dialog").isVisible()) await this.press("Go on unchecked");
    await this.page.locator(".panel").waitFor();
  }

  /** @param {string} id */
  async seat(id) {
    await this.handOver(id);
    await this.press("Begin the exam");
    await this.page.locator(".question").waitFor();
  }

  async question() {
    const text = await this.page.locator("#wording").innerText();
    const options = await this.page.locator(".options .text").allInnerTexts();
    return { heading: await this.page.locator("h1").innerText(), text, options };
  }

  /** Answers a question of `Office.sums`, and waits for the next screen. */
  async answer({ rightly = true } = {}) {
    const { text, options } = await this.question();
    const right = String(2 * Number(text.match(/\d+/)));
    await this.choose(options.findIndex((option) => (option === right) === rightly));
  }

  /** @param {number} place */
  async choose(place) {
    const card = await this.page.locator(".question").elementHandle();
    await this.page.locator(".options input").nth(place).tap();
    await this.page.locator(".question .primary").tap();
    await card?.waitForElementState("hidden");
  }

  /** The places of the options that look ticked. */
  ticked() {
    return this.page.locator(".options .icon").evaluateAll((icons) => {
      return icons.flatMap((icon, place) => (getComputedStyle(icon).visibility === "visible" ? [place] : []));
    });
  }

  /** @param {string} choice */
  async setDisplay(choice) {
    await this.page.locator("header button").first().tap();
    await this.page.getByLabel(choice).tap();
    await this.page.locator("dialog .primary").tap();
    await this.page.locator("dialog").waitFor({ state: "detached" });
  }

  textSize() {
    return this.page.evaluate(() => Number(document.documentElement.style.getPropertyValue("--text-size")));
  }

  /** Waits until the page's writes so far are on the disk. */
  stored() {
    return this.page.evaluate(afterWrites);
  }

  /** @param {RegExp} name */
  async downloaded(name) {
    const isIt = (/** @type {Download} */ download) => name.test(download.suggestedFilename());
    return this.downloads.find(isIt) ?? this.page.waitForEvent("download", isIt);
  }

  async secondsLeft() {
    const [minutes, seconds] = (await this.page.getByRole("timer").innerText()).split(":").map(Number);
    return 60 * minutes + seconds;
  }

  /** @param {string} path Where to put the results file. */
  async saveResults(path) {
    // A result that has just ended leaves as a file of its own, with its number in the name.
    const saved = this.page.waitForEvent("download", (download) => !/-no\d+-/.test(download.suggestedFilename()));
    const [download] = await Promise.all([saved, this.press("Save results file")]);
    await download.saveAs(path);
    return download.suggestedFilename();
  }
}
