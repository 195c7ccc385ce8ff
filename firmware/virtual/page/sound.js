// The table's noises, made on the spot so that there is nothing to download.

let audio;

function tone(type, pitch, at, seconds, loudness) {
  if (!document.getElementById("sound").checked || navigator.userActivation?.hasBeenActive === false) return;
  audio ??= new AudioContext();
  const start = audio.currentTime + at;
  const source = new OscillatorNode(audio, { type, frequency: pitch });
  const volume = new GainNode(audio, { gain: 0 });
  volume.gain.setValueAtTime(loudness, start);
  volume.gain.exponentialRampToValueAtTime(0.001, start + seconds);
  source.connect(volume).connect(audio.destination);
  source.start(start);
  source.stop(start + seconds);
}

export function clatter(dice) {
  for (let knock = 0; knock < dice * 4; knock++) {
    const at = Math.random() ** 1.5 * 0.8;
    tone("triangle", 700 + Math.random() * 1600, at, 0.03, 0.18 * (1 - at));
  }
}

const TUNES = { bank: [659, 988], bust: [233, 196, 147], win: [523, 659, 784, 1047, 784, 1047] };

export function tune(name) {
  TUNES[name]?.forEach((pitch, note) => tone("sine", pitch, note * 0.12, 0.3, 0.12));
}
