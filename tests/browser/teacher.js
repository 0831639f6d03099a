// `thetabox office` in a browser, and the things that a teacher does with it.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import axe from "axe-core";
import { BINARY, Office, PASSPHRASE } from "./office.js";

/** @import { BrowserContext, Page } from "playwright-core" */

export const LAPTOP = { viewport: { width: 1280, height: 720 }, hasTouch: false, offline: false };
const SCREENSHOTS = process.env.THETABOX_SCREENSHOTS;

/**
 * Starts the office on a folder.
 * @param {import("node:test").TestContext} test
 */
export async function serve(test, office = new Office()) {
  const server = spawn(BINARY, ["office", office.folder, "--no-open"], { stdio: ["ignore", "pipe", "ignore"] });
  test.after(() => server.kill());
  const [line] = await once(server.stdout, "data");
  return { office, server, address: String(line).trim() };
}

export class Teacher {
  /** @type {string[]} Errors of the script, and all that is inaccessible or off the side of a screen. */
  faults = [];

  /** @param {Page} page */
  constructor(page) {
    this.page = page;
  }

  /**
   * @param {BrowserContext} laptop
   * @param {string} address
   */
  static async open(laptop, address) {
    const teacher = new Teacher(await laptop.newPage());
    const { page, faults } = teacher;
    page.setDefaultTimeout(20_000);
    page.on("pageerror", (error) => faults.push(String(error)));
    page.on("console", (said) => said.text().includes("Content Security Policy") && faults.push(said.text()));
    await page.goto(address);
    return teacher;
  }

  /** @type {(name: string) => Promise<void>} A button or a link. */
  press = (name) =>
    this.page
      .getByRole("button", { name, exact: true })
      .or(this.page.getByRole("link", { name, exact: true }))
      .first()
      .click();

  /** @type {(label: string, text: string) => Promise<void>} */
  type = (label, text) => this.page.getByLabel(label, { exact: true }).first().fill(text);

  /** @type {(text: string | RegExp) => Promise<void>} */
  shows = (text) => this.page.getByText(text).filter({ visible: true }).first().waitFor();

  /** @param {string} screen */
  async goTo(screen) {
    const old = await this.page.locator("main").elementHandle();
    await this.page.locator(`.steps [href^="${screen}?"]`).click();
    await old?.waitForElementState("hidden");
  }

  /**
   * Does something that is saved, and waits until it is.
   * @param {() => Promise<void>} edit
   */
  async saves(edit) {
    await this.page.locator("#saved").evaluate((status) => status.replaceChildren());
    await edit();
    await this.page.locator("#saved:not(:empty)").waitFor();
  }

  /** @param {Record<string, string>} files Texts by their names. */
  async drop(files) {
    await this.page.locator("form.dropzone").waitFor();
    await this.page.evaluate((files) => {
      const dataTransfer = new DataTransfer();
      for (const [name, text] of Object.entries(files)) dataTransfer.items.add(new File([text], name));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    }, files);
  }

  /** @type {(name: string, path: string) => Promise<void>} */
  async download(name, path) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.press(name)]);
    await download.saveAs(path);
  }

  async lock() {
    await this.goTo("hand-out");
    await this.page.locator("#passphrase").fill(PASSPHRASE);
    await this.page.keyboard.press("Enter");
    await this.page.locator("[action^=tablets]").waitFor();
  }

  /** @param {string} name Of the screen, and of its picture in THETABOX_SCREENSHOTS. */
  async check(name) {
    await this.page.locator("#working").waitFor({ state: "hidden" });
    if (SCREENSHOTS) await this.page.evaluate(() => scrollTo(0, 0));
    if (SCREENSHOTS) await this.page.screenshot({ path: join(SCREENSHOTS, `office-${name}.png`), fullPage: true });
    await this.page.evaluate(axe.source);
    const found = await this.page.evaluate(async () => {
      const { run } = /** @type {typeof import("axe-core")} */ (Reflect.get(window, "axe"));
      // What a frame holds has tests of its own.
      const { violations } = await run({ preload: false, iframes: false });
      const { scrollWidth, clientWidth } = document.documentElement;
      return [
        ...violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
        ...(scrollWidth > clientWidth ? ["wide"] : []),
      ];
    });
    const text = await this.page.locator("body").innerText();
    assert.doesNotMatch(text, /\b(common|fault|steps|view|flags|kinds|editor)\.[a-zA-Z]| --[a-z]/, name);
    this.faults.push(...found.map((fault) => `${name}: ${fault}`));
  }
}
