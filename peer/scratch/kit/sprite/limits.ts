import { PROFILES } from '../../../../protocol/limits.ts';
import { SMALLEST_LIMIT_BYTES } from '../../../../protocol/wire/capabilities.ts';

export const FRAME_DIGITS = PROFILES.scratch.valueDigits;
export const MAX_LETTERS = SMALLEST_LIMIT_BYTES;
export const MAX_PEERS = 100;
export const MAX_WAITING_SENDS = 1000;
/** With this many messages unread, nothing more is acknowledged, which makes senders wait. */
export const MAX_INBOX = 200;

/** The sprite counts in seconds, as Scratch does. */
export const seconds = (ms: number): number => ms / 1000;
/** Times on the sprite's own clock, which starts at 0. */
export const LONG_AGO = -9999;
export const NEVER = 999_999_999;
