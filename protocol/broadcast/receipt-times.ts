/** A reader with part of a message answers once the pieces pause for this many write intervals. */
export const QUIET_WRITES = 3;
/** Or after this long, if they keep coming. Were each piece answered, the answers would crowd out the pieces. */
export const LONGEST_RECEIPT_DELAY_MS = 3000;
/** Long pieces are paced by their answers. */
export const LONG_PIECE_RECEIPT_DELAY_MS = 200;

/** When a reader answers, if it has owed an answer since `firstAtMs`, and the latest piece came at `lastAtMs`. */
export function receiptDueAtMs(firstAtMs: number, lastAtMs: number, intervalMs: number): number {
  return Math.min(firstAtMs + LONGEST_RECEIPT_DELAY_MS, lastAtMs + QUIET_WRITES * intervalMs);
}
