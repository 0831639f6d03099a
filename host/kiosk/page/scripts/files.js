// The files that the page hands to the browser's downloads.

import { h } from "./dom.js";
import { randomBytes } from "./engine.js";

/** @import { About, Engine, Sitting } from "./engine.js" */

/** In characters. Two such parts of Japanese still leave a file's name under 255 bytes. */
export const LONGEST_NAME = 24;

/** @param {number} length Up to 32. */
export function randomName(length) {
  return Array.from(randomBytes().slice(0, length), (byte) => (byte % 16).toString(16)).join("");
}

/** @param {string} text */
export function safeInName(text) {
  return [...(text.match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).join("-")].slice(0, LONGEST_NAME).join("");
}

/**
 * @param {string} name
 * @param {string} text
 */
export function download(name, text) {
  h("a", { download: name, href: URL.createObjectURL(new Blob([text], { type: "application/octet-stream" })) }).click();
}

/**
 * Downloads results, and returns the file's name. `collect` counts each once, however many files hold it.
 * @param {{ engine: Engine, about: About, deviceName: string }} app
 * @param {Sitting[]} sittings
 * @param {string} [part] What the name says of them.
 */
export function downloadResults({ engine, about, deviceName }, sittings, part) {
  const today = new Date(Date.now() - 60_000 * new Date().getTimezoneOffset()).toISOString().slice(0, 10);
  // Devices set up from one image share a name, and their files must not replace each other in one folder.
  const parts = [safeInName(about.title) || about.bank, safeInName(deviceName), today, part, randomName(6)];
  const name = `results-${parts.filter(Boolean).join("-")}.txt`;
  download(name, sittings.map(({ sitting }) => `${engine.resultCode(sitting)}\n`).join(""));
  return name;
}
