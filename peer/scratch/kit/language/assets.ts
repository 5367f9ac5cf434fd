import { createHash } from 'node:crypto';
import type { SavedAsset } from './sb3.ts';

export interface Costume {
  name: string;
  width: number;
  height: number;
  /** The elements inside the `svg` tag. */
  drawing: string;
  /** The point that is at the sprite's position, from the top left corner. By default, the middle. */
  centre?: { x: number; y: number };
}

export interface Sound {
  name: string;
  /** Each is from -1 to 1. */
  samples: ArrayLike<number>;
  /** Samples a second. */
  rate: number;
}

/** The files of an .sb3, by name. */
export type Files = Record<string, Uint8Array>;

function addFile(files: Files, name: string, dataFormat: string, bytes: Uint8Array): SavedAsset {
  const assetId = createHash('md5').update(bytes).digest('hex');
  const md5ext = `${assetId}.${dataFormat}`;
  files[md5ext] = bytes;
  return { name, dataFormat, assetId, md5ext };
}

export function packCostume({ name, width, height, drawing, centre }: Costume, files: Files): SavedAsset {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}">${drawing}</svg>`;
  const { x = width / 2, y = height / 2 } = centre ?? {};
  const details = { bitmapResolution: 1, rotationCenterX: x, rotationCenterY: y };
  return { ...addFile(files, name, 'svg', Buffer.from(svg)), ...details };
}

export function packSound(sound: Sound, files: Files): SavedAsset {
  const details = { format: '', rate: sound.rate, sampleCount: sound.samples.length };
  return { ...addFile(files, sound.name, 'wav', wav(sound)), ...details };
}

/** One channel of 16-bit samples. */
function wav({ samples, rate }: Sound): Buffer {
  const words = (...values: number[]): Buffer => Buffer.from(Uint32Array.from(values).buffer);
  const shorts = (values: ArrayLike<number>): Buffer => Buffer.from(Int16Array.from(values).buffer);
  const chunk = (name: string, ...parts: Buffer[]): Buffer => {
    const body = Buffer.concat(parts);
    return Buffer.concat([Buffer.from(name), words(body.length), body]);
  };
  const [pcm, channels, sampleBytes] = [1, 1, 2];
  const format = [shorts([pcm, channels]), words(rate, rate * sampleBytes), shorts([sampleBytes, 16])];
  const levels = Array.from(samples, (sample) => Math.round(32_767 * Math.max(-1, Math.min(1, sample))));
  return chunk('RIFF', Buffer.from('WAVE'), chunk('fmt ', ...format), chunk('data', shorts(levels)));
}
