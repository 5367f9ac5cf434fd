export type LinkName = 'lanes' | 'classic';
export type ProfileName = 'scratch' | 'turbowarp';

export interface Profile {
  readonly variables: number;
  readonly valueDigits: number;
  readonly writeIntervalMs: number;
  /** How many busy peers can share a variable before their writes hide one another. */
  readonly writersPerVariable: number;
  /** Only if the server has said so: then nothing but a project in blocks misses a write that is soon replaced. */
  readonly passesEveryWrite?: boolean;
  /** A peer that is alone tries a new socket after this long, and then after twice as long, up to the longest. */
  readonly lonelyMs: { first: number; longest: number };
}

export const PROFILES: Record<ProfileName, Profile> = {
  // A project looks at a variable 30 times a second, which is three writers' worth.
  scratch: {
    variables: 10,
    valueDigits: 256,
    writeIntervalMs: 100,
    writersPerVariable: 3,
    lonelyMs: { first: 50_000, longest: 50_000 },
  },
  // The server passes on one value of each variable every 100 ms.
  turbowarp: {
    variables: 128,
    valueDigits: 100_000,
    writeIntervalMs: 100,
    writersPerVariable: 1,
    // Its rules ask for one lasting socket.
    lonelyMs: { first: 300_000, longest: 3_600_000 },
  },
};

/** How long a pairing is kept for a user who has dropped off the list. */
export const DEFAULT_GRACE_MS = 60_000;

/** A frame this long may spend a whole write interval on a slow link. */
export const LONG_FRAME_DIGITS = 1200;
/** 160 kbit/s. A link may take this long over its digits before we take it for dead. */
export const SLOWEST_DIGITS_PER_MS = 20;

/** The lanes that a peer reads unless it announces otherwise. */
export const BASE_LANES = 8;
export const MAX_LANES = 128;

/** A socket that lasted this long was a success, whatever ended it. */
export const STEADY_SOCKET_MS = 3000;

/** Scratch's username rule. It also keeps control characters out of every name that we show. */
export const NAME_PATTERN = /^[\w-]{3,20}$/;

export const MAX_MESSAGE_BYTES = 2 ** 20;
export const MAX_STATE_BYTES = 1024;
export const MAX_BEACON_BYTES = 60;
export const MAX_WAITING_BEACONS = 64;
export const MAX_TOPIC_BYTES = 64;
/** What a request adds to its data. */
export const MAX_ENVELOPE_BYTES = MAX_TOPIC_BYTES + 19;

/** Messages whose sends have not all settled. */
export const MAX_WAITING_MESSAGES = 10_000;
export const MAX_WAITING_BYTES = 2 ** 30;
/** Their recipients, added up. */
export const MAX_WAITING_COPIES = 100_000;

/** One sender's messages that the application has not taken yet. Past this, it gets no acknowledgement. */
export const MAX_HELD_MESSAGES = 10_000;
export const MAX_HELD_BYTES = 16 * 2 ** 20;
/** All senders together may hold that much this many times over. */
export const MAX_HELD_SHARES = 8;

/** Unfinished messages from all senders together. */
export const MAX_REASSEMBLY_DIGITS = 64_000_000;

export const MAX_USERS = 255;
/** Peers whom we have heard, but who have not yet proved to be alive. */
export const MAX_CANDIDATES = 256;
