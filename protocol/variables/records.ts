import { CRC_DIGITS, pad } from '../wire/digits.ts';
import { type Fields, KIND, type RecordKind, WIDTH } from '../wire/fields.ts';
import { DIGITS, GROUPS, HIGHEST_FOLLOWED_VERSION } from './limits.ts';
import { watchItem, watchPiece } from './watch.ts';

export interface ItemHeader {
  /** The writer's. Tombstones up to this version are forgotten. */
  horizon: number;
  /** The alias that must write a receipt, or 0. */
  witness: number;
  /** The writer has a backlog, so asking it for more would only repeat it. */
  isBusy: boolean;
}

export type Vote = { key: number; ballot: number; hasAccepted: boolean };

export type ItemsRecord = { type: 'variable-items'; items: string[] } & ItemHeader;
export type PieceRecord = {
  type: 'variable-piece';
  check: number;
  index: number;
  count: number;
  digits: string;
} & ItemHeader;
export type MissingRecord = { type: 'variable-missing'; to: number; check: number; indexes: number[] };
export type ReceiptsRecord = { type: 'variable-receipts'; checks: number[] };
/** Without sums, it says that its writer is not ready. */
export type SummaryRecord = {
  type: 'variable-summary';
  horizon: number;
  mark: number;
  cut: number;
  sums: number[];
};
/** Without sums, its writer holds nothing in that group. */
export type AskRecord = {
  type: 'variable-ask';
  to: number;
  horizon: number;
  cut: number;
  group: number;
  /** Its writer may hold what the reader lacks, and should be asked in return. */
  offers: boolean;
  /** Its writer wants a summary after the answer. */
  isCatchingUp: boolean;
  sums: number[];
};
export type VotesRecord = { type: 'variable-votes'; size: number; votes: Vote[] };

const padAll = (numbers: number[], width: number): string => numbers.map((each) => pad(each, width)).join('');

function readAll<Each>(body: Fields, read: () => Each): Each[] {
  const all: Each[] = [];
  while (!body.done) all.push(read());
  return all;
}

function readSums(body: Fields): number[] {
  const sums = readAll(body, () => body.number(DIGITS.sum));
  if (sums.length !== 0 && sums.length !== GROUPS) throw new RangeError('bad sums');
  return sums;
}

function readHorizon(body: Fields): number {
  const horizon = body.number(DIGITS.version);
  if (horizon > HIGHEST_FOLLOWED_VERSION) throw new RangeError('bad horizon');
  return horizon;
}

const encodeHeader = ({ horizon, witness, isBusy }: ItemHeader): string =>
  pad(horizon, DIGITS.version) + pad(witness, WIDTH.alias) + Number(isBusy);

const readHeader = (body: Fields): ItemHeader => ({
  horizon: readHorizon(body),
  witness: body.number(WIDTH.alias),
  isBusy: body.number(1) > 0,
});

const itemsKind: RecordKind<ItemsRecord> = {
  type: 'variable-items',
  codes: [KIND.variableItems],
  encode: (record) =>
    encodeHeader(record) + record.items.map((item) => pad(item.length, DIGITS.length) + item).join(''),
  decode: (body) => ({
    type: 'variable-items',
    ...readHeader(body),
    items: readAll(body, () => body.digits(body.number(DIGITS.length))),
  }),
  watch({ items }, writer) {
    for (const item of items) watchItem(item, writer);
  },
};

const pieceKind: RecordKind<PieceRecord> = {
  type: 'variable-piece',
  codes: [KIND.variablePiece],
  encode: ({ check, index, count, digits, ...header }) =>
    encodeHeader(header) + pad(check, CRC_DIGITS) + padAll([index, count], DIGITS.index) + digits,
  decode(body) {
    const header = readHeader(body);
    const check = body.number(CRC_DIGITS);
    const [index, count] = [body.number(DIGITS.index), body.number(DIGITS.index)];
    if (index >= count) throw new RangeError('bad piece');
    return { type: 'variable-piece', ...header, check, index, count, digits: body.digits() };
  },
  watch: watchPiece,
};

const missingKind: RecordKind<MissingRecord> = {
  type: 'variable-missing',
  codes: [KIND.variableMissing],
  encode: ({ to, check, indexes }) =>
    pad(to, WIDTH.alias) + pad(check, CRC_DIGITS) + padAll(indexes, DIGITS.index),
  decode: (body) => ({
    type: 'variable-missing',
    to: body.number(WIDTH.alias),
    check: body.number(CRC_DIGITS),
    indexes: readAll(body, () => body.number(DIGITS.index)),
  }),
  watch(record, writer) {
    const to = writer.room.partyAt(record.to);
    writer.report('shared-ask', `asks ${to.name} for lost pieces of shared variables`, { to });
  },
};

const receiptsKind: RecordKind<ReceiptsRecord> = {
  type: 'variable-receipts',
  codes: [KIND.variableReceipts],
  encode: ({ checks }) => padAll(checks, CRC_DIGITS),
  decode: (body) => ({ type: 'variable-receipts', checks: readAll(body, () => body.number(CRC_DIGITS)) }),
  watch({ checks }, writer) {
    if (writer.isNews('receipts', `${checks}`))
      writer.report('shared-receipt', 'confirms a change to shared variables');
  },
};

const summaryKind: RecordKind<SummaryRecord> = {
  type: 'variable-summary',
  codes: [KIND.variableSummary],
  encode: ({ horizon, mark, cut, sums }) =>
    padAll([horizon, cut], DIGITS.version) + pad(mark, DIGITS.mark) + padAll(sums, DIGITS.sum),
  decode: (body) => ({
    type: 'variable-summary',
    horizon: readHorizon(body),
    cut: body.number(DIGITS.version),
    mark: body.number(DIGITS.mark),
    sums: readSums(body),
  }),
  watch({ sums }, writer) {
    const words = sums.length > 0 ? 'sums up its shared variables' : 'looks for the shared variables';
    if (writer.isNews('summary', `${sums}`)) writer.report('shared-summary', words, { sums });
  },
};

const askKind: RecordKind<AskRecord> = {
  type: 'variable-ask',
  codes: [KIND.variableAsk],
  encode: ({ to, horizon, cut, group, offers, isCatchingUp, sums }) =>
    pad(to, WIDTH.alias) +
    padAll([horizon, cut], DIGITS.version) +
    padAll([group, +offers, +isCatchingUp], 1) +
    padAll(sums, DIGITS.sum),
  decode: (body) => ({
    type: 'variable-ask',
    to: body.number(WIDTH.alias),
    horizon: readHorizon(body),
    cut: body.number(DIGITS.version),
    group: body.number(1),
    offers: body.number(1) > 0,
    isCatchingUp: body.number(1) > 0,
    sums: readSums(body),
  }),
  watch({ group, ...record }, writer) {
    const to = writer.room.partyAt(record.to);
    writer.report('shared-ask', `asks ${to.name} for group ${group} of the shared variables`, { to, group });
  },
};

const votesKind: RecordKind<VotesRecord> = {
  type: 'variable-votes',
  codes: [KIND.variableVotes],
  encode: ({ size, votes }) =>
    pad(size, DIGITS.size) +
    votes
      .map((vote) => pad(vote.key, DIGITS.key) + pad(vote.ballot, DIGITS.ballot) + +vote.hasAccepted)
      .join(''),
  decode: (body) => ({
    type: 'variable-votes',
    size: body.number(DIGITS.size),
    votes: readAll(body, () => ({
      key: body.number(DIGITS.key),
      ballot: body.number(DIGITS.ballot),
      hasAccepted: body.number(1) > 0,
    })),
  }),
  watch({ votes }, writer) {
    for (const { key, ballot, hasAccepted } of votes) {
      if (!writer.isNews('vote ', `${ballot} ${hasAccepted}`, key)) continue;
      const words = `${hasAccepted ? 'accepts' : 'backs'} the claim with ballot ${ballot}`;
      writer.report('shared-vote', words, { ballot, hasAccepted });
    }
  },
};

export const VARIABLE_KINDS = [
  itemsKind,
  pieceKind,
  missingKind,
  receiptsKind,
  summaryKind,
  askKind,
  votesKind,
] as const;
