import { PIECES_PER_RUN, RUN_MODULUS } from '../../../../../protocol/broadcast/sizes.ts';
import { KIND, WIDTH } from '../../../../../protocol/wire/fields.ts';
import {
  above,
  define,
  equals,
  join,
  length,
  letter,
  list,
  minus,
  mod,
  or,
  plus,
  type Reporter,
  repeat,
  until,
  type Value,
  variable,
  when,
} from '../../language/index.ts';
import { at, pad, piece, read, source } from '../digits.ts';
import { MAX_LETTERS, NEVER } from '../limits.ts';
import { field } from '../peers.ts';
import { RECORD_HEADER_DIGITS } from '../records.ts';
import { randomDigits } from '../self.ts';

/** A piece and one place fit beside a player's position, and two pieces fit an empty frame. */
const PIECE_DIGITS = 100;
const MOST_PIECES_IN_A_MESSAGE = Math.ceil((2 * MAX_LETTERS) / PIECE_DIGITS) + 1;
const NO_RUN = 0;

const subtypeOf = (kind: number): number => kind % 10 ** WIDTH.subtype;

/** Pieces are numbered right through a visit. The lists hold those from `oldestPiece` on. */
const bodies = list('_pieces');
/** A run has the number of its first piece. */
const runs = list('piece runs');
const oldestPiece = variable('oldest piece');
const openRun = variable('open run');
const head = variable('piece head', 'sprite', '');

/** The first piece that the peer has not confirmed. It is NEVER for one who reads no pieces. */
export const nextPiece = field('next piece', NEVER);

export const keptPieces = bodies.length;
export const endOfPieces = plus(oldestPiece, keptPieces);
const itemOf = (number: Value): Reporter => minus(number, minus(oldestPiece, 1));
export const bodyOf = (number: Value): Reporter => bodies.item(itemOf(number));
export const runOf = (number: Value): Reporter => runs.item(itemOf(number));
export const sizeOf = (number: Value): Reporter => plus(length(bodyOf(number)), RECORD_HEADER_DIGITS);
export const continuesMessage = (number: Value): Reporter =>
  equals(letter(WIDTH.subtype, bodyOf(number)), KIND.pieceMore % 10);

/** Needed whenever the next piece would not be the next segment for everyone who has a place. */
export const closeRun = (): void => openRun.set(NO_RUN);
export const padRun = (run: Value): void => pad(mod(run, RUN_MODULUS), WIDTH.run);

export const cutPieces = define(
  'cut (parcel) into pieces',
  'Messages for everyone that follow each other go in one run, so that readers need only one place for them all.',
  (parcel) => {
    const index = minus(endOfPieces, openRun);
    when(or(equals(openRun, NO_RUN), above(index, PIECES_PER_RUN - MOST_PIECES_IN_A_MESSAGE)), () =>
      openRun.set(endOfPieces),
    );
    source.set(parcel);
    at.set(1);
    head.set(subtypeOf(KIND.pieceStart));
    until(above(at, length(parcel)), () => {
      padRun(openRun);
      head.set(join(head, piece));
      pad(index, WIDTH.piece);
      head.set(join(head, piece));
      read(PIECE_DIGITS);
      runs.add(openRun);
      bodies.add(join(head, piece));
      head.set(subtypeOf(KIND.pieceMore));
    });
  },
);

export const forgetPieces = define('forget the pieces before (number)', 'Everyone has them.', (number) =>
  repeat(minus(number, oldestPiece), () => {
    bodies.delete(1);
    runs.delete(1);
    oldestPiece.change(1);
  }),
);

export function forgetAllPieces(): void {
  bodies.clear();
  runs.clear();
  oldestPiece.set(randomDigits(WIDTH.run));
  closeRun();
}
