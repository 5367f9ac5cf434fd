export type * from './buzzer/types.ts';
export {
  legalMoves,
  type Move,
  notation,
  OPENING,
  otherSide,
  type Piece,
  type Position,
  pieceAt,
  placeOf,
  positionAfter,
  type Side,
  squareAt,
} from './checkers/board.ts';
export type { Result } from './checkers/game.ts';
export type * from './checkers/types.ts';
export type { ClockJump, SharedClock } from './clock/types.ts';
export { GameError, type GameErrorCode, refuse } from './errors.ts';
export type { Observable } from './observable.ts';
export { type TimeOfDay, type WorldTime, type WorldTimeOptions, worldTime } from './world-time.ts';
