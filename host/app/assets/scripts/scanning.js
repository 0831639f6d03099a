// Sends the camera's pictures to the office, which finds the QR codes in them.

import { watch } from "../../../kiosk/page/scripts/camera.js";
import { show } from "./actions.js";
import { phrase, post, the } from "./requests.js";

/** @param {string} address */
async function scan(address) {
  const dialog = /** @type {HTMLDialogElement} */ (the("#camera"));
  const [video, status] = [/** @type {HTMLVideoElement} */ (the("video", dialog)), the("[role=status]", dialog)];
  let seen = "";
  /** @type {(brightness: Uint8Array<ArrayBuffer>, width: number) => Promise<void>} */
  const look = async (brightness, width) => {
    the("strong", dialog).textContent = document.getElementById("tally")?.textContent ?? "";
    const body = new FormData();
    body.append("frame", new Blob([brightness]), "frame");
    const done = await post(`${address}&width=${width}&seen=${seen}`, body);
    seen = done.set?.seen ?? seen;
    if (done.refused || done.said?.length) status.textContent = done.refused?.text ?? done.said?.join(" ") ?? "";
    if (done.go === "") await show("");
  };
  status.textContent = "";
  dialog.showModal();
  if (!(await watch(video, dialog, look))) status.textContent = phrase("noCamera");
}

addEventListener("click", ({ target }) => {
  const address = /** @type {HTMLElement | null} */ (/** @type {Element} */ (target).closest("[data-camera]"))?.dataset
    .camera;
  if (address) void scan(address);
});
