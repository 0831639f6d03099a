// Sends the camera's pictures to the office, which finds the QR codes in them.

import { show } from "./actions.js";
import { pause, phrase, post, the } from "./requests.js";

const FRAME_MILLISECONDS = 60;

/**
 * A byte of brightness for each pixel of the present frame.
 * @param {HTMLVideoElement} video
 */
function brightness(video) {
  const [width, height] = [video.videoWidth, video.videoHeight];
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { willReadFrequently: true }));
  context.drawImage(video, 0, 0);
  const [{ data }, grey] = [context.getImageData(0, 0, width, height), new Uint8Array(width * height)];
  for (let at = 0; at < grey.length; at += 1) grey[at] = (data[4 * at] + 2 * data[4 * at + 1] + data[4 * at + 2]) >> 2;
  return new Blob([grey]);
}

/** @param {string} address */
async function scan(address) {
  const dialog = /** @type {HTMLDialogElement} */ (the("#camera"));
  const [video, status] = [/** @type {HTMLVideoElement} */ (the("video", dialog)), the("[role=status]", dialog)];
  status.textContent = "";
  dialog.showModal();
  const asking = navigator.mediaDevices.getUserMedia({ video: { width: { ideal: 1280 }, height: { ideal: 720 } } });
  const stream = await asking.catch(() => void (status.textContent = phrase("noCamera")));
  if (!stream) return;
  video.srcObject = stream;
  await video.play();
  for (let seen = ""; dialog.open; await pause(FRAME_MILLISECONDS)) {
    the("strong", dialog).textContent = document.getElementById("tally")?.textContent ?? "";
    if (video.videoWidth === 0) continue;
    const body = new FormData();
    body.append("frame", brightness(video), "frame");
    const done = await post(`${address}&width=${video.videoWidth}&seen=${seen}`, body);
    seen = done.set?.seen ?? seen;
    if (done.refused || done.said?.length) status.textContent = done.refused?.text ?? done.said?.join(" ") ?? "";
    if (done.go === "") await show("");
  }
  for (const track of stream.getTracks()) track.stop();
}

addEventListener("click", ({ target }) => {
  const address = /** @type {HTMLElement | null} */ (/** @type {Element} */ (target).closest("[data-camera]"))?.dataset
    .camera;
  if (address) void scan(address);
});
