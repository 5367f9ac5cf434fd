import { CRC_DIGITS, numberAt, pad, withCrc, withoutCrc } from '../wire/digits.ts';
import { WIDTH } from '../wire/fields.ts';
import { VERSION } from '../wire/frame.ts';

const WAITED_DIGITS = 4;
const WAITED_UNIT_MS = 100;
const TIMESTAMP_DIGITS = 8;
const CLAIM_DIGITS = 1 + WIDTH.alias + WAITED_DIGITS + TIMESTAMP_DIGITS + CRC_DIGITS;
const MAX_CLAIMS = 256;
/** How much of the longest wait is still believed after each claim. */
const WAIT_MEMORY = 0.8;

export interface Claim {
  alias: number;
  /** How long the claimant has waited for the lock, in tenths of a second. */
  waited: number;
  crc: number;
}

/** The timestamp is the claimant's own clock. Nobody compares it: it only makes each claim different. */
export function encodeClaim(alias: number, waitedMs: number, nowMs: number): string {
  const waited = Math.min(Math.floor(waitedMs / WAITED_UNIT_MS), 10 ** WAITED_DIGITS - 1);
  const timestamp = Math.floor(nowMs) % 10 ** TIMESTAMP_DIGITS;
  return withCrc(VERSION.open + alias + pad(waited, WAITED_DIGITS) + pad(timestamp, TIMESTAMP_DIGITS));
}

export function decodeClaim(value: string): Claim | undefined {
  if (value.length !== CLAIM_DIGITS || withoutCrc(value) === undefined) return undefined;
  return {
    alias: numberAt(value, 1, WIDTH.alias),
    waited: numberAt(value, 1 + WIDTH.alias, WAITED_DIGITS),
    crc: Number(value.slice(-CRC_DIGITS)),
  };
}

/**
 * The tie-break. The cloud does not echo, so rivals each read the other's claim, and must agree on a winner
 * from the claims alone. The longest wait wins, which takes turns; the CRC settles a draw.
 */
export function beats(claim: Claim, rival: Claim): boolean {
  return (claim.waited - rival.waited || claim.crc - rival.crc) > 0;
}

/** The write lock as this peer sees it. */
export class WriteLock {
  holder: number | undefined;
  /** Of the latest claims, which shows how many want the lock. */
  longestWaitMs = 0;
  lastRelease = { holder: 0, atMs: -Infinity };
  #claims: Claim[] = [];
  #inUse = false;
  #takenAtMs = 0;
  #progressAtMs = 0;

  handleClaim(claim: Claim, nowMs: number): void {
    // A claim on a lock in use means that we missed its release, or that someone has broken it.
    if (this.#inUse) this.handleRelease(nowMs);
    this.longestWaitMs = Math.max(claim.waited * WAITED_UNIT_MS, WAIT_MEMORY * this.longestWaitMs);
    if (this.holder === undefined) this.#takenAtMs = nowMs;
    this.#progressAtMs = nowMs;
    if (this.#claims.every((rival) => beats(claim, rival))) this.holder = claim.alias;
    if (this.#claims.length < MAX_CLAIMS) this.#claims.push(claim);
  }

  /** Whoever writes a message acts as the holder, whatever claims we saw. */
  handleMessage(writer: number, nowMs: number): void {
    if (this.holder !== writer) this.#takenAtMs = nowMs;
    this.holder = writer;
    this.#inUse = true;
    this.#progressAtMs = nowMs;
  }

  handleProgress(nowMs: number): void {
    this.#progressAtMs = nowMs;
  }

  handleRelease(nowMs: number): void {
    if (this.holder !== undefined) this.lastRelease = { holder: this.holder, atMs: nowMs };
    this.holder = undefined;
    this.#claims = [];
    this.#inUse = false;
  }

  /** When it may be claimed: at once if clear, else when it has shown no progress, or been held, too long. */
  freeAtMs(staleMs: number, longestHoldMs: number): number {
    if (this.holder === undefined) return -Infinity;
    return Math.min(this.#progressAtMs + staleMs, this.#takenAtMs + longestHoldMs);
  }
}
