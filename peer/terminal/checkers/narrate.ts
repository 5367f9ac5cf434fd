import { type CheckersMatch, notation } from '../../games/index.ts';
import { nameOf, resultSentence } from './match-words.ts';

/** Tells a match in lines of text: its players, each move that the table has taken, and its result. */
export function narrate(match: CheckersMatch, print: (line: string) => void): void {
  let told = { round: 0, moveCount: 0, hasEnded: false };
  const catchUp = () => {
    const snapshot = match.getSnapshot();
    const { round, moves, sending, players } = snapshot;
    if (!players) return;
    if (round !== told.round) {
      told = { round, moveCount: 0, hasEnded: false };
      print(`${nameOf(snapshot, 'black')} (black) plays ${nameOf(snapshot, 'white')} (white).`);
    }
    for (const move of moves.slice(told.moveCount, sending ? -1 : undefined)) {
      const name = nameOf(snapshot, told.moveCount % 2 === 0 ? 'black' : 'white');
      print(`${(told.moveCount++ >> 1) + 1}. ${name} ${notation(move)}`);
    }
    const result = resultSentence(snapshot);
    if (result && !told.hasEnded) print(result);
    told.hasEnded ||= result !== undefined;
  };
  match.subscribe(catchUp);
  catchUp();
}
