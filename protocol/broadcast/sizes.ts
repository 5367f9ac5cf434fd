import { bodyRoom, WIDTH } from '../wire/fields.ts';

export const RUN_MODULUS = 10 ** WIDTH.run;
export const PIECES_PER_RUN = 10 ** WIDTH.piece;

const ENTRY_DIGITS = WIDTH.alias + WIDTH.seqno;

/** How many digits of a parcel one piece can hold in that much of a frame. */
export const pieceRoom = (roomDigits: number): number =>
  bodyRoom(roomDigits) - WIDTH.subtype - WIDTH.run - WIDTH.piece;

/** How many entries fit in that much of a frame, after a header of `headerDigits`. */
export const entryRoom = (roomDigits: number, headerDigits = 0): number =>
  Math.max(0, Math.floor((bodyRoom(roomDigits) - WIDTH.subtype - headerDigits) / ENTRY_DIGITS));
