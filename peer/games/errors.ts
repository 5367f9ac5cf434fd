export type GameErrorCode =
  | 'bad-option'
  /** The rules forbid it: an illegal or malformed move, one out of turn, or a spectator's. */
  | 'refused'
  | 'declined'
  | 'withdrawn'
  | 'timeout'
  | 'closed';

export class GameError extends Error {
  override readonly name = 'GameError';
  readonly code: GameErrorCode;

  constructor(code: GameErrorCode, message: string) {
    super(message);
    this.code = code;
  }
}

/** For a game's rules: turns a move down, with a sentence for the player who made it. */
export function refuse(reason: string): never {
  throw new GameError('refused', reason);
}
