// A sound and a buzz, for what a player must not miss.
import { kept } from './storage.js';

/** The tones in hertz, and the buzzes and their gaps in milliseconds. */
const SIGNALS = {
  turn: { tones: [659, 880], buzz: [60] },
  hurry: { tones: [988, 988, 988], buzz: [120, 80, 120, 80, 120] },
  win: { tones: [523, 659, 784, 1047], buzz: [80, 60, 80, 60, 240] },
};
const TONE_SECONDS = 0.12;

/** @type {AudioContext | undefined} */
let speaker;

// A browser lets a page be heard only from within a tap, and a phone silences it again when it sleeps.
addEventListener('click', ({ isTrusted }) => {
  if (!isTrusted || !kept('sound', true) || !document.querySelector('main.playing')) return;
  speaker ??= new AudioContext();
  if (speaker.state !== 'running') speaker.resume().catch(() => {});
});

/** @param {keyof typeof SIGNALS} name */
export function sound(name) {
  if (!speaker || !kept('sound', true)) return;
  navigator.vibrate?.(SIGNALS[name].buzz);
  if (speaker.state !== 'running') return;
  for (const [place, frequency] of SIGNALS[name].tones.entries()) {
    const start = speaker.currentTime + place * TONE_SECONDS;
    const [tone, volume] = [new OscillatorNode(speaker, { frequency }), new GainNode(speaker)];
    volume.gain.setValueAtTime(0.15, start).exponentialRampToValueAtTime(0.001, start + 2 * TONE_SECONDS);
    tone.connect(volume).connect(speaker.destination);
    tone.start(start);
    tone.stop(start + 2 * TONE_SECONDS);
  }
}
