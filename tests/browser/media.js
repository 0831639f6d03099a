// Pictures and recordings, made to order.

/** @param {string} label */
export function triangle(label) {
  return `<svg xmlns="http://www.w3.org/2000/svg" width="240" height="150">
    <path d="M20 120h200V20z" fill="none" stroke="black" stroke-width="3"/><text x="100" y="142">${label}</text></svg>`;
}

/**
 * A tone as a WAV file, of 8,000 bytes a second.
 * @param {number} seconds
 */
export function tone(seconds, hertz = 440) {
  const rate = 8000;
  const wave = Buffer.alloc(44 + seconds * rate);
  wave.write("RIFF....WAVEfmt ....................data");
  const fields = { 4: wave.length - 8, 16: 16, 20: 0x10001, 24: rate, 28: rate, 32: 0x80001, 40: wave.length - 44 };
  for (const [offset, value] of Object.entries(fields)) wave.writeUInt32LE(value, Number(offset));
  for (let at = 44; at < wave.length; at += 1) wave[at] = 128 + 40 * Math.sin((2 * Math.PI * hertz * at) / rate);
  return wave;
}
