// Shows a code of any length as QR codes, one frame after another.

import { say } from "./display.js";
import { button, drawing, h } from "./dom.js";

/** @import { Engine } from "./engine.js" */

/** Long enough for a slow laptop to take two pictures of each. */
const SHOWN_MILLISECONDS = 250;

/**
 * It runs for as long as it is on the page.
 * @param {Engine} engine
 * @param {string} code
 * @param {string} title
 */
export function qrPlayer(engine, code, title) {
  const [picture, counter] = [h("div", { class: "qr-frame" }), h("p", { class: "muted small" })];
  const { count } = engine.qr(code, 0);
  let [frame, isWhole] = [0, false];
  const draw = () => {
    const { qr } = engine.qr(code, isWhole ? undefined : frame);
    const attributes = { class: "qr", viewBox: `0 0 ${qr?.size} ${qr?.size}`, role: "img", "aria-label": title };
    picture.replaceChildren(drawing(attributes, qr?.path ?? ""));
    counter.textContent = isWhole || count === 1 ? "" : say("qrFrame", { number: frame + 1, count });
  };
  const timer = setInterval(() => {
    if (!picture.isConnected || count === 1) return clearInterval(timer);
    frame = (frame + 1) % count;
    if (!isWhole) draw();
  }, SHOWN_MILLISECONDS);
  const toggle = button(say("qrWhole"), () => {
    isWhole = !isWhole;
    toggle.textContent = say(isWhole ? "qrInFrames" : "qrWhole");
    draw();
  });
  draw();
  const fitsInOne = count > 1 && engine.qr(code).qr !== null;
  return [picture, count > 1 && h("div", { class: "row apart" }, counter, fitsInOne && toggle)];
}
