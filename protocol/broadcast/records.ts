import { hasBit, pad, toOctalMask } from '../wire/digits.ts';
import { type Fields, KIND, type RecordKind, WIDTH } from '../wire/fields.ts';
import { PARITY_SPAN } from './parity.ts';
import { PieceReader } from './piece-reader.ts';

/** A number in the stream between the writer and one user. */
export interface Entry {
  to: number;
  seqno: number;
}

/** Each entry says which segment of that user's stream the run's first piece is. */
export type PlacesRecord = { type: 'places'; run: number; entries: Entry[] };
export type PieceRecord = { type: 'piece'; run: number; index: number; starts: boolean; digits: string };
/** The sum of some pieces, from which a reader who has all but one can work out that one. */
export type ParityRecord = { type: 'parity'; run: number; indexes: number[]; digits: string };
/** Each entry says which segment from that user is the first not yet taken. */
export type ReceiptsRecord = { type: 'receipts'; entries: Entry[] };

const encodeEntries = (entries: Entry[]): string =>
  entries.map(({ to, seqno }) => to + pad(seqno, WIDTH.seqno)).join('');

function decodeEntries(body: Fields): Entry[] {
  const entries: Entry[] = [];
  while (!body.done) entries.push({ to: body.fullNumber(WIDTH.alias), seqno: body.number(WIDTH.seqno) });
  return entries;
}

export const placesKind: RecordKind<PlacesRecord> = {
  type: 'places',
  codes: [KIND.places],
  encode: ({ run, entries }) => pad(run, WIDTH.run) + encodeEntries(entries),
  decode: (body) => ({ type: 'places', run: body.number(WIDTH.run), entries: decodeEntries(body) }),
  watch: (record, writer) => writer.runs.handlePlaces(record),
};

export const pieceKind: RecordKind<PieceRecord> = {
  type: 'piece',
  codes: [KIND.pieceStart, KIND.pieceMore],
  part: PieceReader,
  codeOf: ({ starts }) => (starts ? KIND.pieceStart : KIND.pieceMore),
  encode: ({ run, index, digits }) => pad(run, WIDTH.run) + pad(index, WIDTH.piece) + digits,
  decode: (body, code) => ({
    type: 'piece',
    starts: code === KIND.pieceStart,
    run: body.number(WIDTH.run),
    index: body.number(WIDTH.piece),
    digits: body.digits(),
  }),
  watch: (record, writer) => writer.runs.handlePiece(record),
};

export const parityKind: RecordKind<ParityRecord> = {
  type: 'parity',
  codes: [KIND.parity],
  encode({ run, indexes: [first = 0, ...others], digits }) {
    const mask = toOctalMask(others.map((index) => index - first - 1)).padEnd(WIDTH.mask, '0');
    return pad(run, WIDTH.run) + pad(first, WIDTH.piece) + mask + digits;
  },
  decode(body) {
    const [run, first, mask] = [body.number(WIDTH.run), body.number(WIDTH.piece), body.digits(WIDTH.mask)];
    const indexes = [first];
    for (let bit = 0; bit < PARITY_SPAN; bit++) if (hasBit(mask, bit)) indexes.push(first + 1 + bit);
    return { type: 'parity', run, indexes, digits: body.digits() };
  },
  watch: (record, writer) => writer.runs.handleParity(record),
};

export const receiptsKind: RecordKind<ReceiptsRecord> = {
  type: 'receipts',
  codes: [KIND.receipts],
  encode: ({ entries }) => encodeEntries(entries),
  decode: (body) => ({ type: 'receipts', entries: decodeEntries(body) }),
  watch: (record, writer) => writer.runs.handleReceipts(record),
};
