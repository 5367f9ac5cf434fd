import { checkDuration, checkOptionNames, misuse } from './checks.ts';
import type { Network } from './types.ts';

export const PERFECT_NETWORK: Required<Network> = {
  delayMs: 0,
  upBitsPerSecond: Infinity,
  downBitsPerSecond: Infinity,
  sendBufferBytes: 65_536,
  burstMs: 0,
  burstGapMs: 10_000,
};

/** Checks the changes, and lays them over the settings. */
export function changeNetwork(settings: Required<Network>, changes: Network = {}): Required<Network> {
  checkOptionNames('A network', changes, Object.keys(PERFECT_NETWORK));
  const given = Object.entries(changes).filter(([, value]) => value !== undefined);
  for (const [name, value] of given) {
    if (name === 'delayMs' || name === 'burstMs') checkDuration(name, value);
    else if (!(typeof value === 'number' && value >= 1)) throw misuse(`${name} must be 1 or more`, value);
  }
  return { ...settings, ...Object.fromEntries(given) };
}
