// The camera, for reading QR codes. The office's page has this too.

const FRAME_MILLISECONDS = 30;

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
  return grey;
}

/**
 * Shows the camera in `video`, and gives each picture to `look`, while a dialog is open. False if there is no camera.
 * @param {HTMLVideoElement} video
 * @param {HTMLDialogElement} dialog
 * @param {(brightness: Uint8Array<ArrayBuffer>, width: number) => unknown} look
 */
export async function watch(video, dialog, look) {
  const wishes = { width: { ideal: 1280 }, height: { ideal: 720 }, facingMode: "environment" };
  const stream = await navigator.mediaDevices?.getUserMedia({ video: wishes }).catch(() => undefined);
  if (!stream) return false;
  try {
    video.srcObject = stream;
    await video.play().catch(() => undefined);
    while (dialog.open) {
      if (video.videoWidth > 0) await look(brightness(video), video.videoWidth);
      await new Promise((resolve) => setTimeout(resolve, FRAME_MILLISECONDS));
    }
  } finally {
    for (const track of stream.getTracks()) track.stop();
  }
  return true;
}
