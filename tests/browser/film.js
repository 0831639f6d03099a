// A camera for Chromium, which sees a tablet's QR codes at arm's length.

import { chromium } from "playwright-core";
import { LAUNCH } from "./tablet.js";

/** @import { Tablet } from "./tablet.js" */

const [WIDTH, HEIGHT] = [1280, 720];
/** A code of 10 cm, 50 cm from a camera whose view is 65° wide. */
const CODE_PIXELS = 200;

/**
 * A browser whose camera plays the film at `path`, round and round.
 * @param {import("node:test").TestContext} test
 * @param {string} path
 */
export async function withCamera(test, path) {
  const flags = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"];
  const args = [...LAUNCH.args, ...flags, `--use-file-for-fake-video-capture=${path}`];
  const browser = await chromium.launch({ ...LAUNCH, args });
  test.after(() => browser.close());
  return browser;
}

/** Runs in the page. The brightness of each frame that it shows, held a little askew in a dim room, in base 64. */
async function shoot({ width = 0, height = 0, side = 0 }) {
  /** @type {Map<string, number>} */
  const frames = new Map();
  const count = Number(document.querySelector(".qr-frame + * p")?.textContent?.match(/\d+$/)?.[0] ?? 1);
  while (frames.size < count) {
    const code = /** @type {SVGSVGElement} */ (document.querySelector(".qr"));
    frames.set(code.firstElementChild?.getAttribute("d") ?? "", code.viewBox.baseVal.width);
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  // A hand is never still, so the second time round each frame is seen at another angle.
  return [...frames, ...frames].map(([path, size], shot) => {
    const [sharp, seen] = [0, 1].map(
      () => /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(width, height).getContext("2d")),
    );
    sharp.fillStyle = "#777";
    sharp.fillRect(0, 0, width, height);
    sharp.setTransform(
      new DOMMatrix()
        .translate(width / 2, height / 2)
        .rotate(shot < count ? 7 : 4)
        .scale(side / size),
    );
    sharp.translate(-size / 2, -size / 2);
    sharp.fillStyle = "#fff";
    sharp.fillRect(0, 0, size, size);
    sharp.fillStyle = "#000";
    sharp.fill(new Path2D(path));
    seen.filter = "blur(0.8px) contrast(0.6)";
    seen.drawImage(sharp.canvas, 0, 0);
    const grey = seen.getImageData(0, 0, width, height).data.filter((_, at) => at % 4 === 1);
    return btoa(Array.from(grey, (byte) => String.fromCharCode(byte)).join(""));
  });
}

/**
 * A film of the code that a tablet shows, at the tablet's four frames a second.
 * @param {Tablet} tablet
 */
export async function film({ page }, side = CODE_PIXELS) {
  await page.locator(".qr").waitFor();
  const frames = await page.evaluate(shoot, { width: WIDTH, height: HEIGHT, side });
  const colour = Buffer.alloc((WIDTH * HEIGHT) / 2, 128);
  const pictures = frames.flatMap((frame) => [Buffer.from("FRAME\n"), Buffer.from(frame, "base64"), colour]);
  return Buffer.concat([Buffer.from(`YUV4MPEG2 W${WIDTH} H${HEIGHT} F4:1 Ip A1:1 C420jpeg\n`), ...pictures]);
}
