import type { BuzzerSnapshot } from '../../games/index.ts';
import { cycled } from '../ui/keys.ts';

export interface OpenClue {
  id: number;
  column: number;
  level: number;
}

export function openClues({ board }: BuzzerSnapshot): OpenClue[] {
  return board.flatMap(({ clues }, column) =>
    clues.flatMap(({ id, played }, level) => (played ? [] : [{ id, column, level }])),
  );
}

/** Up and down stay in the column. Left and right go to the nearest clue of the next column that has one. */
export function nextClue(clues: OpenClue[], from: OpenClue, key: string): OpenClue {
  const step = key === 'left' || key === 'up' ? -1 : 1;
  if (key === 'up' || key === 'down') {
    const column = clues.filter((clue) => clue.column === from.column);
    return (
      column[
        cycled(
          column.findIndex(({ id }) => id === from.id),
          step,
          column.length,
        )
      ] ?? from
    );
  }
  if (key !== 'left' && key !== 'right') return from;
  const columns = [...new Set(clues.map(({ column }) => column))];
  const target = columns[cycled(columns.indexOf(from.column), step, columns.length)];
  const distance = (clue: OpenClue) => Math.abs(clue.level - from.level);
  return clues.filter(({ column }) => column === target).sort((a, b) => distance(a) - distance(b))[0] ?? from;
}
