import type { Roster } from '../roster/roster.ts';
import type { WriteLock } from './classic-lock.ts';

/** Time for one claim to reach the peer who is next. */
const SLOT_MS = 250;
/** A peer with one rival waits up to this long. Two claims need no order, since one of them is seen. */
const LONG_WAIT_MS = 4000;
/** Slots that nobody wants may add this share to a wait. Lowering it lets more claims collide. */
const IDLE_SHARE = 0.5;

/**
 * When to claim on a server that merges writes. There, claims made at once hide one another, and several peers think
 * that they have won. So while many want the lock, they claim one after another, in order of alias from the last holder.
 */
export function claimTurnAtMs(lock: WriteLock, roster: Roster, freeAtMs: number): number {
  const { longestWaitMs, lastRelease } = lock;
  const { self, members } = roster;
  if (longestWaitMs <= LONG_WAIT_MS) return freeAtMs;
  const stepsTo = ({ alias }: { alias: number }): number => (alias - lastRelease.holder - 1) >>> 0;
  const place = [...members.values()].filter((member) => stepsTo(member) < stepsTo(self)).length;
  const slotMs = Math.min(SLOT_MS, (IDLE_SHARE * (longestWaitMs - LONG_WAIT_MS)) / (members.size + 1));
  return Math.max(freeAtMs, lastRelease.atMs) + place * slotMs;
}
