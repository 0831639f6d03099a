// The bank's pictures and recordings. Each is decrypted only when a question needs it.

/** @import { Engine } from "./engine.js" */

/** How each type of file starts. The office lets in no other type but SVG, which has no fixed start. */
const SIGNATURES = Object.entries({
  "image/png": /^.PNG/s,
  "image/jpeg": /^\xff\xd8/,
  "image/gif": /^GIF8/,
  "image/webp": /^RIFF.{4}WEBP/s,
  "audio/wav": /^RIFF/,
  "audio/mpeg": /^(ID3|\xff[\xe0-\xff])/,
  "audio/mp4": /^.{4}ftyp/s,
  "audio/ogg": /^OggS/,
  "audio/flac": /^fLaC/,
});

/**
 * An address for a file, which the caller must revoke.
 * @param {Engine} engine
 * @param {number} file Its position among the bank's media.
 */
export function addressOf(engine, file) {
  const bytes = engine.file(file);
  const start = String.fromCharCode(...bytes.subarray(0, 12));
  const type = SIGNATURES.find(([, signature]) => signature.test(start))?.[0] ?? "image/svg+xml";
  return URL.createObjectURL(new Blob([bytes], { type }));
}

/**
 * Gives an image its file once the rest of the screen has been painted.
 * @param {HTMLImageElement} image
 * @param {Engine} engine
 * @param {number} file
 */
export function loadAfterPaint(image, engine, file) {
  const load = () => {
    if (!image.isConnected) return;
    for (const event of ["load", "error"]) image.addEventListener(event, () => URL.revokeObjectURL(image.src));
    image.src = addressOf(engine, file);
  };
  requestAnimationFrame(() => setTimeout(load));
}
