import type { User } from '../../../protocol/user.ts';
import type { SharedClock } from '../clock/types.ts';
import type { Observable } from '../observable.ts';

export interface Clue {
  readonly id: number;
  readonly category: string;
  readonly points: number;
  readonly question: string;
  readonly choices: readonly string[];
}

export interface BuzzerPlayer {
  readonly user: User;
  readonly seat: number;
  readonly colour: string;
  readonly score: number;
  /** The connection dropped, and the seat is held. */
  readonly away: boolean;
  /** Why this player may not press: `early` lasts until the buzzer next opens, `wrong` for the whole clue. */
  readonly lockedOut: 'early' | 'wrong' | undefined;
  /** How long after the buzzer opened this player pressed. */
  readonly reactionMs: number | undefined;
}

/**
 * - `joining`: no snapshot has come yet. `waiting`: nobody is seated. `closed`: we have left.
 * - `picking`: `active` picks a clue.
 * - `reading`: the clue shows, and the buzzer opens at `deadlineMs`. Then it is `open`.
 * - `answering`: `active` pressed first, and picks one of the choices.
 * - `revealed`: `outcome` shows for a moment.
 */
export type BuzzerPhase =
  'joining' | 'waiting' | 'picking' | 'reading' | 'open' | 'answering' | 'revealed' | 'over' | 'closed';

export interface BuzzerSnapshot {
  readonly phase: BuzzerPhase;
  /** In seat order. */
  readonly players: readonly BuzzerPlayer[];
  /** `undefined` for a spectator. */
  readonly me: BuzzerPlayer | undefined;
  readonly spectators: readonly User[];
  /** Four categories of three clues each, cheapest first. */
  readonly board: readonly { category: string; clues: readonly (Clue & { played: boolean })[] }[];
  /** Who is picking or answering. */
  readonly active: BuzzerPlayer | undefined;
  readonly clue: Clue | undefined;
  /** Indexes in `clue.choices` that were tried and are wrong. */
  readonly wrongChoices: readonly number[];
  /** Whether we have pressed for this opening of the buzzer, even if the press is still on its way. */
  readonly pressed: boolean;
  /** While `revealed`: the right choice, and who found it. */
  readonly outcome: { readonly answer: number; readonly by: BuzzerPlayer | undefined } | undefined;
  /** When this phase ends, on the shared clock. */
  readonly deadlineMs: number | undefined;
  /** Once `over`: those with the best score. */
  readonly winners: readonly BuzzerPlayer[];
}

export interface BuzzerOptions {
  /** Several games can share a room. Up to 15 letters, digits, `_` or `-`. Default: `main`. */
  table?: string;
  /** Watch, even if one of the six seats is free. Default: false. */
  spectate?: boolean;
}

/** Each action resolves once the table has taken it, or rejects with a `GameError` that says why not. */
export interface BuzzerGame extends Observable<BuzzerSnapshot> {
  readonly clock: SharedClock;
  /** Resolves once we have a seat or are watching. Rejects if we leave first, or the table is full. */
  readonly ready: Promise<void>;
  pick(clueId: number): Promise<void>;
  /** Stamped with the shared time of this call. A press before the buzzer opens locks us out. */
  press(): Promise<void>;
  /** An index in `clue.choices`. */
  answer(choice: number): Promise<void>;
  /** Starts a new game once this one is over. */
  playAgain(): Promise<void>;
  /** Until `deadlineMs`, or 0. */
  remainingMs(): number;
  /** Never rejects. */
  leave(): Promise<void>;
}

export interface BuzzerBotOptions {
  /** Its mean time to press. Default: 1500, which leaves a person a fair chance. */
  reactionMs?: number;
  /** How often it knows the answer, from 0 to 1. Default: 0.7. */
  accuracy?: number;
  /** Default: dice that are seeded from the peer's id. */
  random?: () => number;
}
