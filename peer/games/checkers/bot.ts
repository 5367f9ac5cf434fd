import type { Peer } from '../../index.ts';
import { type Bot, diceFor, pickOne, runBot } from '../bot.ts';
import { GameError } from '../errors.ts';
import { otherSide, type Position, pieceAt, type Side } from './board.ts';
import { checkersLobby } from './lobby.ts';
import { bestMoves } from './search.ts';
import type { CheckersBotOptions, CheckersMatch } from './types.ts';

/** How long a bot stays after a game, in case a rematch is wanted. */
const LINGER_MS = 120_000;
/** By then the opening is over, and a bot that is not ahead accepts a draw. */
const DRAWISH_MOVES = 30;

function withDefaults({ thinkMs = 800, depth = 4, random }: CheckersBotOptions) {
  if (!(Number.isInteger(depth) && depth >= 0 && depth <= 6 && Number.isFinite(thinkMs))) {
    throw new GameError(
      'bad-option',
      "A bot's depth is a whole number from 0 to 6, and its thinkMs a number.",
    );
  }
  return { thinkMs, depth, random };
}

function countPieces(position: Position, side: Side): number {
  return [...position.board].filter((_, index) => pieceAt(position, index + 1)?.side === side).length;
}

/** Plays our side of one match, and accepts rematches. */
export function autoplayCheckers(match: CheckersMatch, options: CheckersBotOptions = {}): Bot {
  const { thinkMs, depth, random } = withDefaults(options);
  return runBot(match, ({ mySide, players, position, moves, legalMoves, result, round }) => {
    if (!mySide || !players) return undefined;
    const opponent = players[otherSide(mySide)];
    const atMs = match.clock.now() + thinkMs;
    if (result)
      return opponent.wantsRematch ? { key: 'rematch', atMs, act: () => match.rematch() } : undefined;
    const isAhead = countPieces(position, mySide) > countPieces(position, otherSide(mySide));
    if (opponent.offersDraw && moves.length >= DRAWISH_MOVES && !isAhead) {
      return { key: 'draw', atMs, act: () => match.offerDraw() };
    }
    if (legalMoves.length === 0) return undefined;
    const dice = random ?? diceFor(players[mySide].user, atMs);
    const act = () => match.move(pickOne(bestMoves(position, depth), dice) ?? '');
    return { key: `${round} ${moves.length} ${position.board}`, atMs, act };
  });
}

/** Accepts every invitation, resumes what a restart interrupted, and plays the games, several at once if need be. */
export function checkersBot(peer: Peer, options: CheckersBotOptions = {}): Bot {
  withDefaults(options);
  const lobby = checkersLobby(peer);
  const matches = new Set<CheckersMatch>();
  let stopped = false;

  const play = (match: CheckersMatch) => {
    if (stopped) return void match.leave();
    matches.add(match);
    options.onMatch?.(match);
    autoplayCheckers(match, options);
    runBot(match, ({ phase, mySide, players }) => {
      if (phase === 'joining' || phase === 'playing') return undefined;
      const stays = mySide !== undefined && players?.[otherSide(mySide)].presence !== 'gone';
      const act = () => match.leave().then(() => matches.delete(match));
      return { key: `leave ${stays}`, atMs: match.clock.now() + (stays ? LINGER_MS : 0), act };
    });
  };
  const acceptNext = () => {
    const [interrupted] = lobby.getSnapshot().resumable;
    if (interrupted) play(lobby.resume(interrupted));
    const [invitation] = lobby.getSnapshot().invitations;
    invitation?.accept().then(play, () => invitation.decline());
  };
  const unsubscribe = lobby.subscribe(() => void Promise.resolve().then(acceptNext));
  const { invitations, resumable } = lobby.getSnapshot();
  for (const _ of [...invitations, ...resumable]) acceptNext();
  return {
    stop() {
      stopped = true;
      unsubscribe();
      for (const match of matches) void match.leave();
    },
  };
}
