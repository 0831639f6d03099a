// Firefox and WebKit under WebDriver, each with its storage on the disk.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { By, WebDriver } from "selenium-webdriver";

// These parts of the library load only as CommonJS, or have no types.
const load = createRequire(import.meta.url);
const [http, util, ports] = ["http", "http/util", "net/portprober"].map((part) => load(`selenium-webdriver/${part}`));

/**
 * @typedef {{ profile: string, downloads: string }} Folders
 * @typedef {{ driver: string[], capabilities: (folders: Folders) => object }} BrowserEngine
 */

const here = (/** @type {string} */ path) => fileURLToPath(new URL(path, import.meta.url));

/** @type {(binary: string) => BrowserEngine} */
const firefox = (binary) => ({
  driver: [here("../../target/tools/bin/geckodriver"), "--websocket-port=0"],
  capabilities: ({ profile, downloads }) => ({
    "moz:firefoxOptions": {
      binary,
      args: ["-headless", "-profile", profile],
      prefs: {
        // The driver would otherwise let all files share one store, which no real Firefox does.
        "security.fileuri.strict_origin_policy": true,
        "browser.download.folderList": 2,
        "browser.download.dir": downloads,
        "network.dns.disabled": true,
      },
    },
  }),
});

/** @type {Record<string, BrowserEngine>} */
export const ENGINES = {
  "Firefox 115": firefox(here("../../target/tools/firefox-115/bin/FirefoxApp/firefox")),
  "Firefox ESR": firefox("/usr/bin/firefox-esr"),
  WebKit: {
    driver: ["WebKitWebDriver"],
    capabilities: ({ profile, downloads }) => ({
      "webkitgtk:browserOptions": { binary: here("webkit.py"), args: [profile, downloads] },
    }),
  },
};

/**
 * Starts a screen, for a browser that cannot do without one, and returns its name.
 * @param {import("node:test").TestContext} test
 */
async function virtualScreen(test) {
  const server = spawn("Xvfb", ["-displayfd", "1", "-nolisten", "tcp"], { stdio: ["ignore", "pipe", "ignore"] });
  test.after(() => server.kill());
  return `:${String(await once(server.stdout, "data")).trim()}`;
}

/**
 * Starts a browser. `cutPower` kills each of its processes with SIGKILL.
 * @param {import("node:test").TestContext} test
 * @param {BrowserEngine} engine
 * @param {Folders} folders
 */
export async function launch(test, engine, folders) {
  for (const folder of Object.values(folders)) mkdirSync(folder, { recursive: true });
  const [[program, ...options], port] = [engine.driver, await ports.findFreePort("127.0.0.1")];
  const DISPLAY = engine === ENGINES.WebKit ? await virtualScreen(test) : undefined;
  const env = { ...process.env, HOME: folders.profile, DISPLAY };
  // A process group of its own, which the browser joins.
  const server = spawn(program, [...options, `--port=${port}`], { env, detached: true, stdio: "ignore" });
  const cutPower = async () => {
    if (server.signalCode !== null) return;
    process.kill(-Number(server.pid), "SIGKILL");
    await once(server, "exit");
  };
  test.after(cutPower);
  const address = `http://127.0.0.1:${port}`;
  await util.waitForServer(address, 30_000);
  const browser = WebDriver.createSession(
    new http.Executor(new http.HttpClient(address)),
    engine.capabilities(folders),
  );
  await browser.manage().setTimeouts({ implicit: 30_000 });
  return { browser, cutPower };
}

/** @param {() => WebDriver} current The browser, which may have been started again. */
export function controls(current) {
  const find = (/** @type {string} */ path) =>
    current().findElement(By.xpath(`//*[self::main or self::dialog]${path}`));
  const shows = (/** @type {string} */ text) => find(`//*[contains(text(), "${text}")]`);
  const type = (/** @type {string[]} */ ...keys) =>
    current()
      .switchTo()
      .activeElement()
      .sendKeys(...keys);
  const tap = async (/** @type {string} */ path) => {
    const control = await find(path);
    await current().executeScript('document.documentElement.classList.remove("settling")');
    await control.click();
  };
  const press = (/** @type {string} */ label) => tap(`//button[. = "${label}"]`);
  return { find, shows, type, tap, press };
}
