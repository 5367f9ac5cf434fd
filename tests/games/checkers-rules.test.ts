import { expect, test } from 'vitest';
import { gameAfter, newGame } from '../../peer/games/checkers/game.ts';
import { bestMoves } from '../../peer/games/checkers/search.ts';
import { findMove } from '../../peer/games/checkers/table-rules.ts';
import {
  legalMoves,
  notation,
  OPENING,
  type Position,
  pieceAt,
  placeOf,
  positionAfter,
  squareAt,
} from '../../peer/games/index.ts';
import { pick, seededRandom } from '../sim/random.ts';

function positionOf(pieces: Record<number, string>, turn: Position['turn'] = 'black'): Position {
  return { board: Array.from({ length: 32 }, (_, index) => pieces[index + 1] ?? '.').join(''), turn };
}

const movesOf = (position: Position) => legalMoves(position).map(notation);
const play = (position: Position, moves: string) =>
  moves.split(' ').reduce((game, text) => gameAfter(game, findMove(game, text)), newGame(position));

function countMoves(position: Position, depth: number): number {
  const moves = legalMoves(position);
  if (depth === 1) return moves.length;
  return moves.reduce((total, move) => total + countMoves(positionAfter(position, move), depth - 1), 0);
}

test('move counts from the opening position, to depth 8', () => {
  const counts = [1, 2, 3, 4, 5, 6, 7, 8].map((depth) => countMoves(OPENING, depth));
  expect(counts).toEqual([7, 49, 302, 1469, 7361, 36768, 179740, 845931]);
});

test('squares have the standard numbers', () => {
  expect(movesOf(OPENING)).toEqual(['9-13', '9-14', '10-14', '10-15', '11-15', '11-16', '12-16']);
  for (let square = 1; square <= 32; square++) {
    expect(squareAt(placeOf(square).row, placeOf(square).column)).toBe(square);
  }
});

test('a jump is forced and must be finished, but need not be the longest', () => {
  const position = positionOf({ 1: 'b', 10: 'b', 14: 'w', 15: 'w', 23: 'w' });
  expect(movesOf(position)).toEqual(['10x17', '10x19x26']);
  expect(() => findMove(newGame(position), '1-5')).toThrow('You must jump: 10x17 or 10x19x26.');
  expect(() => findMove(newGame(position), '10x19')).toThrow('You must jump');
});

test('only a king moves or jumps backwards', () => {
  expect(movesOf(positionOf({ 18: 'b', 14: 'w' }))).toEqual(['18-22', '18-23']);
  expect(movesOf(positionOf({ 18: 'B', 14: 'w' }))).toEqual(['18x9']);
});

test('crowning ends the move', () => {
  const position = positionOf({ 22: 'b', 26: 'w', 27: 'w' });
  expect(movesOf(position)).toEqual(['22x31']);
  expect(pieceAt(play(position, '22x31').position, 31)).toEqual({ side: 'black', king: true });
});

test("a king's jump may circle back to its own square", () => {
  const position = positionOf({ 10: 'B', 14: 'w', 15: 'w', 22: 'w', 23: 'w' });
  expect(movesOf(position)).toEqual(['10x17x26x19x10', '10x19x26x17x10']);
  expect(() => findMove(newGame(position), '10x10')).toThrow('Give every square');
  expect(play(position, '10x17x26x19x10').position).toEqual(positionOf({ 10: 'B' }, 'white'));
});

test('notation is read as people type it', () => {
  for (const text of ['11-15', ' 11 15 ', '11 – 15', '11X15', '11 to 15']) {
    expect(findMove(newGame(), text).path).toEqual([11, 15]);
  }
  expect(findMove(newGame(positionOf({ 10: 'b', 15: 'w', 23: 'w' })), '10x26').path).toEqual([10, 19, 26]);
});

test('a side with no pieces, or no move, loses', () => {
  const won = { kind: 'won', winner: 'black', reason: 'no-moves' };
  expect(play(positionOf({ 10: 'b', 15: 'w' }), '10x19').result).toEqual(won);
  expect(play(positionOf({ 1: 'b', 4: 'b', 5: 'w' }), '4-8').result).toEqual(won);
});

test('the third time that a position comes up is a draw', () => {
  const kings = positionOf({ 1: 'B', 32: 'W' });
  expect(play(kings, '1-5 32-28 5-1 28-32 1-5 32-28 5-1').result).toBeUndefined();
  expect(play(kings, '1-5 32-28 5-1 28-32 1-5 32-28 5-1 28-32').result?.reason).toBe('repetition');
});

test("forty moves each without a capture or a man's move are a draw", () => {
  const random = seededRandom(3);
  let game = play(positionOf({ 1: 'B', 2: 'B', 4: 'b', 31: 'W', 32: 'W' }), '1-5 32-28 4-8');
  while (!game.result) {
    const next = legalMoves(game.position).map((move) => gameAfter(game, move));
    const calm = next.filter(
      // Each side keeps to its own half of the board, so that no jump comes up.
      ({ quiet, position: { board }, result }) =>
        quiet.length > 0 && result?.reason !== 'repetition' && !/[BW]/.test(board.slice(12, 20)),
    );
    game = pick(calm, random);
  }
  expect([game.result.reason, game.moves.length]).toEqual(['forty-moves', 3 + 80]);
});

test('looking ahead beats playing at random', () => {
  const random = seededRandom(1);
  for (const side of ['black', 'white']) {
    let game = newGame();
    while (!game.result) {
      game = gameAfter(game, pick(bestMoves(game.position, game.position.turn === side ? 4 : 0), random));
    }
    expect(game.result).toMatchObject({ winner: side });
  }
});
