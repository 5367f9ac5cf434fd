import { type Move, placeOf } from '../../games/index.ts';
import { cycled } from '../ui/keys.ts';
import type { Mark } from './board-lines.ts';

const MAX_TYPED_LENGTH = 40;

const startOf = (move: Move): number => move.path[0] ?? 0;
const endOf = (move: Move): number => move.path.at(-1) ?? 0;

/** Turns keys into one of the legal moves: first a piece and then where it goes, or else typed notation. */
export class MoveChooser {
  typed = '';
  readonly #moves: readonly Move[];
  readonly #flipped: boolean;
  #piece: number | undefined;
  #index = 0;

  /** The cursor starts near `nearSquare`, since the piece that moved last often moves again. */
  constructor(moves: readonly Move[], flipped: boolean, nearSquare?: number) {
    this.#moves = moves;
    this.#flipped = flipped;
    const starts = new Set(moves.map(startOf));
    if (starts.size === 1) [this.#piece] = starts;
    else if (nearSquare !== undefined) this.#index = this.#nearest(nearSquare, () => true) ?? 0;
  }

  /** The move that Enter would play, once a piece is picked. */
  get move(): Move | undefined {
    return this.#piece === undefined ? undefined : this.#options()[this.#index]?.move;
  }

  /** Whether Escape has something to undo. */
  get hasBegun(): boolean {
    return (
      this.typed !== '' ||
      (this.#piece !== undefined && this.#moves.some((move) => startOf(move) !== this.#piece))
    );
  }

  /** Returns the move, or the typed text, once the choice is made. */
  press(key: string): Move | string | undefined {
    if (/^\d$/.test(key) || (this.typed && /^[-x ]$/i.test(key)))
      this.typed = (this.typed + key).slice(0, MAX_TYPED_LENGTH);
    else if (key === 'backspace' && this.typed) this.typed = this.typed.slice(0, -1);
    else if (key === 'escape' || key === 'backspace') this.#undo();
    else if (key === 'enter' || key === ' ') return this.#confirm();
    else if (key === 'left' || key === 'right')
      this.#index = cycled(this.#index, key === 'left' ? -1 : 1, this.#options().length);
    else if (key === 'up' || key === 'down') this.#climb(key === 'up' ? -1 : 1);
    return undefined;
  }

  marks(): [number, Mark][] {
    const options = this.#options();
    const marked = (squares: readonly (number | undefined)[], mark: Mark) =>
      squares.flatMap((square): [number, Mark][] => (square === undefined ? [] : [[square, mark]]));
    return [
      ...marked([...options.map(({ square }) => square), ...(this.move?.path ?? [])], 'option'),
      ...marked(this.move?.captures ?? [], 'capture'),
      ...marked([options[this.#index]?.square], 'cursor'),
    ];
  }

  #confirm(): Move | string | undefined {
    const { typed, move } = this;
    this.typed = '';
    if (typed) return typed;
    if (move) return move;
    this.#piece = this.#options()[this.#index]?.square;
    this.#index = 0;
    return undefined;
  }

  #undo(): void {
    const piece = this.#piece;
    if (this.typed) this.typed = '';
    else if (this.hasBegun) {
      this.#piece = undefined;
      this.#index = this.#options().findIndex(({ square }) => square === piece);
    }
  }

  #climb(direction: number): void {
    const here = this.#options()[this.#index]?.square;
    if (here === undefined) return;
    this.#index = this.#nearest(here, (rowsDown) => Math.sign(rowsDown) === direction) ?? this.#index;
  }

  #nearest(square: number, allows: (rowsDown: number) => boolean): number | undefined {
    const from = this.#onScreen(square);
    return this.#options()
      .map(({ row, column }, index) => ({ index, down: row - from.row, across: column - from.column }))
      .filter(({ down }) => allows(down))
      .sort((a, b) => Math.hypot(a.down, a.across) - Math.hypot(b.down, b.across))[0]?.index;
  }

  /** Where the cursor may stand, from left to right. */
  #options(): { square: number; move?: Move; row: number; column: number }[] {
    const options =
      this.#piece === undefined
        ? [...new Set(this.#moves.map(startOf))].map((square) => ({ square }))
        : this.#moves
            .filter((move) => startOf(move) === this.#piece)
            .map((move) => ({ square: endOf(move), move }));
    return options
      .map((option) => ({ ...option, ...this.#onScreen(option.square) }))
      .sort((a, b) => a.column - b.column || a.row - b.row);
  }

  #onScreen(square: number): { row: number; column: number } {
    const { row, column } = placeOf(square);
    return this.#flipped ? { row: 7 - row, column: 7 - column } : { row, column };
  }
}
