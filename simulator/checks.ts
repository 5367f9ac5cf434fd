import { inspect } from 'node:util';
import { CloudpostError } from '../peer/index.ts';

export function misuse(expected: string, given: unknown): CloudpostError {
  const shown = inspect(given, { depth: -1, maxStringLength: 40 });
  return new CloudpostError('bad-option', `${expected}, not ${shown}.`);
}

export function checkDuration(name: string, durationMs: number): void {
  if (!(Number.isFinite(durationMs) && durationMs >= 0))
    throw misuse(`${name} must be a number of milliseconds, 0 or more`, durationMs);
}

export function checkTimer(delayMs: number, callback: () => void): void {
  const isDelay = typeof delayMs === 'number' && !Number.isNaN(delayMs);
  if (!isDelay || typeof callback !== 'function')
    throw misuse('clock.after() takes a delay and then a function', isDelay ? callback : delayMs);
}

/** A misspelt option would otherwise give a test that passes with no faults in it. */
export function checkOptionNames(what: string, options: object, names: readonly string[]): void {
  if (typeof options !== 'object' || options === null)
    throw misuse(`${what} takes an object with any of ${names.join(', ')}`, options);
  const unknown = Object.keys(options).find((name) => !names.includes(name));
  if (unknown !== undefined) throw misuse(`${what} takes ${names.join(', ')}`, unknown);
}
