import type { User } from '../../../protocol/user.ts';
import type { Sendable } from '../../index.ts';
import type { SharedClock } from '../clock/types.ts';
import type { Observable } from '../observable.ts';

export interface Player {
  readonly user: User;
  readonly seat: number;
  readonly colour: string;
  /** Set while the player's connection is down: the shared time at which the seat is given up. */
  readonly heldUntilMs: number | undefined;
}

/** One entry for each seat, `undefined` where it is free. */
export type Seats = readonly (Player | undefined)[];

export interface Context {
  /** The shared time at which the keeper numbered this event. */
  readonly nowMs: number;
  readonly seats: Seats;
  /** How long to allow for a message on this room's link. */
  readonly lagMs: number;
}

export interface MoveContext extends Context {
  readonly seat: number;
  /** The shared time at which the move was made, by the mover's own word. */
  readonly atMs: number;
}

export type SeatChange = 'sat' | 'away' | 'back' | 'gone';

/** Every peer runs these on every event, so they must be pure: no clock, no randomness, no changing `state`. */
export interface Rules<State, Move> {
  /** From 1 to 8. */
  readonly seats: number;
  initial(): State;
  /** Checks a move that came as JSON, and throws if it is malformed. */
  parseMove(data: unknown): Move;
  /** Checks a snapshot's state in the same way. */
  parseState(data: unknown): State;
  /** Returns the next state, or calls `refuse`. */
  play(state: State, move: Move, context: MoveContext): State;
  /** The shared time at which `onDue` is to run, unless something happens first. */
  dueAtMs?(state: State, context: Omit<Context, 'nowMs'>): number | undefined;
  onDue?(state: State, context: Context): State;
  onSeatChange?(state: State, change: SeatChange, context: Context & { readonly seat: number }): State;
  /** Default: anybody may take any free seat. */
  maySit?(state: State, user: User, seat: number): boolean;
  /** What a snapshot holds, for `parseState` to read. Default: the state itself. */
  packState?(state: State): Sendable;
  /** Whether news of the move that led to this state may wait to travel with later news. Default: never. */
  canWait?(state: State, move: Move): boolean;
}

export interface TableSnapshot<State> {
  readonly name: string;
  readonly ownId: string;
  /** Until `open`, the rest is that of an empty table. */
  readonly phase: 'joining' | 'open' | 'closed';
  readonly seats: Seats;
  /** `undefined` for a spectator. */
  readonly mySeat: number | undefined;
  readonly spectators: readonly User[];
  readonly state: State;
  readonly keeper: User | undefined;
  readonly term: number;
  /** The number of the last event. */
  readonly seq: number;
}

export type TableEvent<Move> = { readonly seq: number } & (
  | { readonly kind: 'move'; readonly user: User; readonly seat: number; readonly move: Move }
  | { readonly kind: 'arrived' | SeatChange; readonly user: User }
  /** `reset` follows the `gone` of the last player. `snapshot` replaces all that came before it. */
  | { readonly kind: 'due' | 'reset' | 'snapshot' }
);

export interface TableOptions {
  /** Watch, even if a seat is free. Default: false. */
  spectate?: boolean;
}

export interface Table<State, Move> extends Observable<TableSnapshot<State>> {
  readonly clock: SharedClock;
  /** Resolves with the first snapshot. Rejects if we leave first, or the table is full, has other rules or cannot send its state. */
  readonly ready: Promise<void>;
  /** Resolves at the next change of the snapshot. Rejects once we have left, since none will come. */
  changed(): Promise<void>;
  /** Stamped with the shared time of this call. Resolves once it is an event that will stay, or rejects with a `GameError`. */
  move(move: Move): Promise<void>;
  /** Takes the first free seat, or rejects if there is none. */
  sit(): Promise<void>;
  /** Returns its own remover. */
  on(name: 'event', listener: (event: TableEvent<Move>) => void): () => void;
  /** Gives up the seat at once. Never rejects. */
  leave(): Promise<void>;
}

export interface ListedTable {
  readonly name: string;
  /** Those of its players who are in the room, in seat order. */
  readonly players: readonly User[];
}
