import { CLASSIC } from '../../../protocol/link/variables.ts';
import { Messages } from '../actors/messages.ts';
import type { History } from '../history.ts';

/**
 * When peers race for a free classic lock, one of them wins: a message is written before anyone claims again.
 * The cloud does not echo, so a plain readback shows each rival the other's claim, and both give way.
 */
export function checkRaceHasWinner(history: History): string[] {
  const { machines } = history.world;
  if (machines.some(({ isDead }) => isDead)) return [];
  const startMs = history.actor(Messages)?.sent[0]?.atMs ?? Infinity;
  const racing = machines.map(({ writes }) => writes.filter(({ atMs }) => atMs >= startMs));
  const wonAtMs = Math.min(
    ...racing.flat().flatMap(({ name, atMs }) => (name === CLASSIC.message ? atMs : [])),
  );
  const isClaim = ({ name, value, atMs }) => name === CLASSIC.lock && value !== '0' && atMs < wonAtMs;
  return racing.some((writes) => writes.filter(isClaim).length > 1)
    ? ['nobody won the race for the lock']
    : [];
}
