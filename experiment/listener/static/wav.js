// Reads PCM WAV itself: decodeAudioData resamples, and scales differently from browser to browser.

/** Returns { rate, channels }, each channel a Float32Array in [-1, 1). */
export function decodeWav(bytes) {
  const chunks = findChunks(new DataView(bytes));
  const format = chunks.get("fmt ");
  const data = chunks.get("data");
  const count = format.getUint16(2, true);
  const width = format.getUint16(14, true) / 8;
  const frames = Math.floor(data.byteLength / (count * width));
  const channels = Array.from({ length: count }, () => new Float32Array(frames));
  const fullScale = 2 ** (8 * width - 1);
  let at = 0;
  for (let frame = 0; frame < frames; frame++) {
    for (const channel of channels) {
      let value = data.getInt8(at + width - 1);
      for (let byte = width - 2; byte >= 0; byte--) value = value * 256 + data.getUint8(at + byte);
      channel[frame] = value / fullScale;
      at += width;
    }
  }
  return { rate: format.getUint32(4, true), channels };
}

/** Throws if the file is cut short or is no WAV file. */
function findChunks(file) {
  const word = (at) => String.fromCharCode(...new Uint8Array(file.buffer, at, 4));
  if (word(0) !== "RIFF") throw new Error("Not a WAV file");
  const chunks = new Map();
  for (let at = 12; !chunks.has("data"); ) {
    const size = file.getUint32(at + 4, true);
    chunks.set(word(at), new DataView(file.buffer, at + 8, size));
    at += 8 + size + (size % 2);
  }
  return chunks;
}
