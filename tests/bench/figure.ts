import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

export interface Figure {
  name: string;
  value: string;
  target?: string;
  met?: boolean;
  compare?: string;
}

export function show(value: number, unit = ''): string {
  const places = Math.abs(value) >= 100 || Number.isInteger(value) ? 0 : Math.abs(value) >= 10 ? 1 : 2;
  return `${value.toFixed(places)}${unit && unit !== '%' ? ' ' : ''}${unit}`;
}

export function atLeast(target: number, name: string, value: number, unit = '', compare?: string): Figure {
  return { name, value: show(value, unit), target: `≥ ${show(target, unit)}`, met: value >= target, compare };
}

export function atMost(target: number, name: string, value: number, unit = '', compare?: string): Figure {
  return { name, value: show(value, unit), target: `≤ ${show(target, unit)}`, met: value <= target, compare };
}

export const sum = (values: number[]) => values.reduce((a, b) => a + b, 0);
export const mean = (values: number[]) => sum(values) / values.length;
export const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];
export const quantile = (values: number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))];

/** Runs a measurement once for each seed from 1 up. */
export async function overSeeds<Result>(count: number, run: (seed: number) => Promise<Result>) {
  const results: Result[] = [];
  for (let seed = 1; seed <= count; seed++) results.push(await run(seed));
  return results;
}

/** After a full collection. */
export function usedHeapMiB(): number {
  setFlagsFromString('--expose-gc');
  runInNewContext('gc')();
  return process.memoryUsage().heapUsed / 2 ** 20;
}
