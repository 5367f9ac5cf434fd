import type { User } from '../../../protocol/user.ts';
import type { SharedClock } from '../clock/types.ts';
import type { Observable } from '../observable.ts';
import type { Move, Position, Side } from './board.ts';
import type { Result } from './game.ts';

export interface CheckersPlayer {
  readonly user: User;
  /** `away`: the connection dropped, and the seat is held until `heldUntilMs`. */
  readonly presence: 'here' | 'away' | 'gone';
  readonly heldUntilMs: number | undefined;
  /** How long this player's turns last now. */
  readonly allowanceMs: number;
  readonly missedInARow: number;
  readonly offersDraw: boolean;
  readonly wantsRematch: boolean;
}

/** Times are on the shared clock. */
export interface MatchSnapshot {
  /** `joining`: no snapshot has come yet. `closed`: both players have left, or we have. */
  readonly phase: 'joining' | 'playing' | 'over' | 'closed';
  /** `undefined` for a spectator. It changes with each rematch. */
  readonly mySide: Side | undefined;
  /** `undefined` while `joining` and once `closed`. */
  readonly players: Readonly<Record<Side, CheckersPlayer>> | undefined;
  readonly spectators: readonly User[];
  /** Our own move shows here, and in `moves`, as soon as it is made. */
  readonly position: Position;
  readonly moves: readonly Move[];
  /** Whether the last of `moves` is ours and still on its way. */
  readonly sending: boolean;
  /** What we may play now: none unless it is our turn. */
  readonly legalMoves: readonly Move[];
  /** `undefined` while no clock runs. */
  readonly deadlineMs: number | undefined;
  readonly result: Result | undefined;
  /** 1, and one more with each rematch. */
  readonly round: number;
}

/** Each action resolves once the table has taken it, or rejects with a `GameError` that says why not. */
export interface CheckersMatch extends Observable<MatchSnapshot> {
  readonly id: string;
  readonly clock: SharedClock;
  /** One of `legalMoves`, or notation such as `11-15` or `22x15x8`. */
  move(move: Move | string): Promise<void>;
  resign(): Promise<void>;
  /** Offers a draw, or accepts the opponent's offer. An offer lapses when the opponent moves. */
  offerDraw(): Promise<void>;
  /** Asks for another game, with sides swapped, or accepts the opponent's wish for one. */
  rematch(): Promise<void>;
  /** What a side's clock shows now. The clock of the side that is not to move shows its whole allowance. */
  remainingMs(side: Side): number;
  /** A player who leaves a game under way resigns it. Never rejects. */
  leave(): Promise<void>;
}

export interface Invitation {
  readonly id: string;
  readonly from: User;
  /** Resolves once the game has begun. The one who accepts plays white. */
  accept(): Promise<CheckersMatch>;
  decline(): void;
}

export interface ListedGame {
  readonly id: string;
  /** Those of its players who are in the room. */
  readonly players: readonly User[];
}

export interface LobbySnapshot {
  /** Invitations that wait for our answer, oldest first. */
  readonly invitations: readonly Invitation[];
  /** Those whose answer we wait for. */
  readonly invited: readonly User[];
  readonly games: readonly ListedGame[];
  /** Games in which a seat is held for us, because this peer replaces one of their players. */
  readonly resumable: readonly ListedGame[];
}

export interface InviteOptions {
  /** Withdraws the invitation. */
  signal?: AbortSignal;
  /** The length of a turn, from 1 s to 1 hour. Default: 60 s. */
  turnMs?: number;
}

export interface CheckersLobby extends Observable<LobbySnapshot> {
  /**
   * Resolves once the game has begun, with us as black. Rejects with a `GameError` (`declined`, `withdrawn`,
   * or `timeout` after 60 s), or with the `CloudpostError` of a failed send.
   */
  invite(to: User | string, options?: InviteOptions): Promise<CheckersMatch>;
  /** Returns at once, in the phase `joining`. */
  watch(game: ListedGame | string): CheckersMatch;
  /** Takes our seat again in one of the `resumable` games. Returns at once, in the phase `joining`. */
  resume(game: ListedGame): CheckersMatch;
  /** Declines and withdraws what is open. Matches go on until they are left. */
  close(): void;
}

export interface CheckersBotOptions {
  /** How long it seems to think. Default: 800. */
  thinkMs?: number;
  /** How many moves it looks ahead, from 0 (it plays at random) to 6. Default: 4. */
  depth?: number;
  /** Chooses among equally good moves. Default: dice that are seeded from the peer's id. */
  random?: () => number;
  /** Told of each match that `checkersBot` begins. */
  onMatch?: (match: CheckersMatch) => void;
}
