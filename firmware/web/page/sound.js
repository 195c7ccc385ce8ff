// The tray's noises, made on the spot so that there is nothing to download.

// Of several events, the first in this order is played.
const TUNES = {
  win: [523, 659, 784, 1047, 784, 1047],
  hot_dice: [659, 784, 1047, 1319],
  bust: [233, 196, 147],
  bank: [659, 988],
};

/** @type {AudioContext | undefined} A browser allows it only after a click or a key. */
let audio;
for (const kind of ["click", "keydown"]) addEventListener(kind, () => (audio ??= new AudioContext()), true);

/** @param {OscillatorType} type @param {number} pitch @param {number} at @param {number} seconds @param {number} loudness */
function tone(type, pitch, at, seconds, loudness) {
  if (!audio) return;
  const start = audio.currentTime + at;
  const source = new OscillatorNode(audio, { type, frequency: pitch });
  const volume = new GainNode(audio, { gain: 0 });
  volume.gain.setValueAtTime(loudness, start);
  volume.gain.exponentialRampToValueAtTime(0.001, start + seconds);
  source.connect(volume).connect(audio.destination);
  source.start(start);
  source.stop(start + seconds);
}

/** @param {number} dice */
export function clatter(dice) {
  for (let knock = 0; knock < dice * 4; knock++) {
    const at = Math.random() ** 1.5 * 0.8;
    tone("triangle", 700 + Math.random() * 1600, at, 0.03, 0.18 * (1 - at));
  }
}

/** @param {string[]} codes of the events that have just happened */
export function tune(codes) {
  const [, notes] = Object.entries(TUNES).find(([code]) => codes.includes(code)) ?? ["", []];
  for (const [at, pitch] of notes.entries()) tone("sine", pitch, at * 0.12, 0.3, 0.12);
}
