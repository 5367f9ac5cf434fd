import type { FrameBuilder } from '../frame-builder.ts';
import type { Context } from '../part.ts';
import { WIDTH } from '../wire/fields.ts';
import { type Addressee, type Copy, type Piece, readerOf } from './addressee.ts';
import { planParity } from './parity-plan.ts';
import { entryRoom, pieceRoom } from './sizes.ts';

/** A piece no longer than this is repeated in each frame of its places, so that a reader needs just one frame. */
const SHORT_PIECE_DIGITS = 50;
/** A round trip of the standard link, with the reader's wait for its turn. */
const OVERDUE_MS = 300;
const MOST_SPARE_WRITES = 12;

/** Writes the pieces that these users are owed, oldest first, while one is wanted. Returns whether all fitted. */
export function writeOwed(
  context: Context,
  frame: FrameBuilder,
  addressees: Addressee[],
  isWanted: (copy: Copy) => boolean,
): boolean {
  const owed = new Map<Piece, Copy[]>();
  const copies = addressees
    .flatMap(({ owedCopies }) => owedCopies)
    .sort((a, b) => a.piece.order - b.piece.order);
  for (const copy of copies) owed.set(copy.piece, [...(owed.get(copy.piece) ?? []), copy]);
  for (const [piece, needed] of owed) {
    if (needed.some(isWanted) && frame.reaches(piece.reader)) {
      const parity = planParity(owed);
      if (parity && frame.add([parity.record], piece.reader)) {
        noteWritten(
          context,
          frame,
          parity.pieces.flatMap((each) => owed.get(each) as Copy[]),
        );
        for (const each of parity.pieces) owed.delete(each);
      } else {
        const served = writePiece(frame, piece, needed);
        noteWritten(context, frame, served);
        if (served.length < needed.length) return false;
      }
    }
    owed.delete(piece);
  }
  return true;
}

/** Under loss, a short piece that is overdue rides in frames that are written anyway, ahead of its timeout. */
export function repeatShortPiece(context: Context, frame: FrameBuilder, addressees: Addressee[]): void {
  const copies = addressees.flatMap(({ oldestCopy: copy, channel }) => {
    const isShort = copy && copy.piece.record.digits.length <= SHORT_PIECE_DIGITS;
    const isOverdue =
      isShort && copy.segment.state === 'in-flight' && frame.atMs - copy.segment.sentAtMs >= OVERDUE_MS;
    return isOverdue && channel.member.loss.level !== 'none' && copy.writes <= MOST_SPARE_WRITES
      ? [copy]
      : [];
  });
  const piece = copies[0]?.piece;
  const needed = copies.filter((copy) => copy.piece === piece);
  if (piece) noteWritten(context, frame, writePiece(frame, piece, needed));
}

/** For a pause, such as that in which the answers to a long message are on their way. */
export function repeatPlaces(frame: FrameBuilder, addressees: Addressee[]): void {
  const doubtful = addressees.filter((each) => each.isPlaceInDoubt && frame.reaches(readerOf([each])));
  const run = doubtful[0]?.placedRun;
  if (run === undefined) return;
  const inRun = doubtful.filter(({ placedRun }) => placedRun === run);
  const reader = readerOf(inRun);
  const entries = inRun
    .slice(0, entryRoom(frame.room(reader), WIDTH.run))
    .map((each) => each.repeatPlace(frame.atMs));
  if (entries.length > 0) frame.add([{ type: 'places', run, entries }], reader);
}

/** Writes the places that these users lack, and then the piece. Returns those whom it served. */
function writePiece(frame: FrameBuilder, { record, reader }: Piece, copies: Copy[]): Copy[] {
  const { run, digits } = record;
  const isShort = digits.length <= SHORT_PIECE_DIGITS;
  const isPlaced = ({ addressee, writes }: Copy): boolean =>
    addressee.hasPlace(run, isShort && writes > 0 ? frame.atMs : undefined);
  const roomDigits = frame.room(reader);
  const keptDigits = isShort ? roomDigits - pieceRoom(roomDigits) + digits.length : 0;
  const entries = copies
    .filter((copy) => !isPlaced(copy))
    .slice(0, entryRoom(roomDigits - keptDigits, WIDTH.run))
    .map((copy) => copy.addressee.place(copy, frame.atMs));
  if (entries.length > 0) frame.add([{ type: 'places', run, entries }], reader);
  const placed = copies.filter(isPlaced);
  return placed.length >= (isShort ? 1 : copies.length) && frame.add([record], reader) ? placed : [];
}

function noteWritten({ stats, trace }: Context, frame: FrameBuilder, copies: Copy[]): void {
  if (copies.some(({ writes }) => writes > 0)) {
    stats.retries++;
    trace('retry', `no acknowledgement from ${copies.length} of those sent a piece: sending again`);
  }
  for (const copy of copies) {
    copy.addressee.channel.sender.handlePieceWritten(copy.segment, copy.writes > 0, frame.atMs);
    copy.writes++;
  }
}
