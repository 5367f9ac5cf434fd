import type { Sound } from '../language/index.ts';

const RATE = 22_050;
const LOUDNESS = 0.22;
/** A note that began at full strength would click. */
const ATTACK_SECONDS = 0.004;

/** Pitches are numbered as in Scratch's music blocks, where 60 is middle C. A note slides to `endPitch`. */
type Note = [pitch: number, seconds: number, endPitch?: number];

function samplesOf([pitch, seconds, endPitch = pitch]: Note): number[] {
  let angle = 0;
  return Array.from({ length: Math.round(seconds * RATE) }, (_, index) => {
    const progress = index / RATE / seconds;
    const hertz = 440 * 2 ** ((pitch + (endPitch - pitch) * progress - 69) / 12);
    angle += (2 * Math.PI * hertz) / RATE;
    const strength = Math.min(1, index / RATE / ATTACK_SECONDS) * (1 - progress);
    return LOUDNESS * strength * (Math.sin(angle) + Math.sin(3 * angle) / 4 + Math.sin(5 * angle) / 10);
  });
}

const tune = (name: string, ...notes: Note[]): Sound => ({
  name,
  rate: RATE,
  samples: notes.flatMap(samplesOf),
});

export const SOUNDS = {
  pop: tune('pop', [72, 0.08, 84]),
  ding: tune('ding', [79, 0.08], [86, 0.3]),
  ring: tune('ring', [76, 0.1], [81, 0.16], [76, 0.1], [81, 0.3]),
  oops: tune('oops', [62, 0.14], [57, 0.3, 55]),
  fanfare: tune('fanfare', [67, 0.12], [72, 0.12], [76, 0.12], [79, 0.24], [76, 0.12], [84, 0.6]),
  jump: tune('jump', [55, 0.12, 69]),
  boing: tune('boing', [48, 0.3, 79]),
  beep: tune('beep', [69, 0.15]),
  whistle: tune('whistle', [81, 0.1], [81, 0.4]),
};
