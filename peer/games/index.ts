export type { Bot } from './bot.ts';
export { buzzerBot } from './buzzer/bot.ts';
export { joinBuzzer } from './buzzer/game.ts';
export { SEATS as BUZZER_SEATS } from './buzzer/table-rules.ts';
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
export { autoplayCheckers, checkersBot } from './checkers/bot.ts';
export type { Result } from './checkers/game.ts';
export { checkersLobby } from './checkers/lobby.ts';
export type * from './checkers/types.ts';
export { sharedClock } from './clock/shared-clock.ts';
export type { ClockJump, SharedClock } from './clock/types.ts';
export { GameError, type GameErrorCode, refuse } from './errors.ts';
export { sharedMotion } from './motion/shared-motion.ts';
export type * from './motion/types.ts';
export type { Observable } from './observable.ts';
export { listTables } from './table/router.ts';
export { joinTable } from './table/table.ts';
export type * from './table/types.ts';
export {
  type NextTurn,
  remainingMs,
  type Turn,
  type TurnTimerOptions,
  type TurnTimers,
  turnTimers,
} from './turn-timers.ts';
export { sharedVariables } from './variables/shared-variables.ts';
export type * from './variables/types.ts';
export { type TimeOfDay, type WorldTime, type WorldTimeOptions, worldTime } from './world-time.ts';
