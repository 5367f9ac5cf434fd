import { CRC_DIGITS, pad } from '../wire/digits.ts';
import { KIND, type RecordKind, WIDTH } from '../wire/fields.ts';
import { Channels } from './channels.ts';
import type { Acknowledgement } from './window.ts';

export type DataRecord = { type: 'data'; to: number; seqno: number; starts: boolean; digits: string };
export type AckRecord = { type: 'ack'; to: number } & Acknowledgement;

export const dataKind: RecordKind<DataRecord> = {
  type: 'data',
  codes: [KIND.dataStart, KIND.dataMore],
  part: Channels,
  codeOf: ({ starts }) => (starts ? KIND.dataStart : KIND.dataMore),
  encode: ({ to, seqno, digits }) => to + pad(seqno, WIDTH.seqno) + digits,
  decode: (body, code) => ({
    type: 'data',
    starts: code === KIND.dataStart,
    to: body.fullNumber(WIDTH.alias),
    seqno: body.number(WIDTH.seqno),
    digits: body.digits(),
  }),
  watch(record, writer) {
    writer.expectAnswer('ack', record.to);
    writer.room.streams.handleData(writer.party.alias, record.to, record);
  },
};

export const ackKind: RecordKind<AckRecord> = {
  type: 'ack',
  codes: [KIND.ack],
  encode: ({ to, next, crc, held }) => to + pad(next, WIDTH.seqno) + pad(crc, CRC_DIGITS) + held,
  decode: (body) => ({
    type: 'ack',
    to: body.fullNumber(WIDTH.alias),
    next: body.number(WIDTH.seqno),
    crc: body.number(CRC_DIGITS),
    held: body.digits(),
  }),
  watch({ to: alias, next }, writer) {
    if (!writer.isNews('ack', `${next}`, alias)) return;
    const to = writer.room.partyAt(alias);
    writer.report('ack', `acknowledges all from ${to.name} before segment ${next}`, { to, next });
    writer.room.streams.handleAck(alias, writer.party.alias, next);
  },
};
