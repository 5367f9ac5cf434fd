import { beaconKind } from '../beacons.ts';
import { parityKind, pieceKind, placesKind, receiptsKind } from '../broadcast/records.ts';
import { missedKind } from '../channel/loss-signs.ts';
import { ackKind, dataKind } from '../channel/records.ts';
import { greetingsKind, helloKind } from '../roster/records.ts';
import { resumeKind } from '../roster/resumption.ts';
import { stateKind } from '../states.ts';
import { VARIABLE_KINDS } from '../variables/records.ts';
import { capabilitiesKind } from './capabilities.ts';
import { pad } from './digits.ts';
import { Fields, KIND, LONG, type RecordKind, WIDTH } from './fields.ts';

/** The codec, the endpoint and `watch` all learn of a record kind from this list. */
const KINDS = [
  helloKind,
  greetingsKind,
  capabilitiesKind,
  resumeKind,
  beaconKind,
  stateKind,
  dataKind,
  ackKind,
  missedKind,
  placesKind,
  pieceKind,
  receiptsKind,
  parityKind,
  ...VARIABLE_KINDS,
] as const;

export type FrameRecord = ReturnType<(typeof KINDS)[number]['decode']>;
export const RECORD_KINDS: readonly RecordKind<FrameRecord>[] = KINDS;

const BY_TYPE = new Map(RECORD_KINDS.map((kind) => [kind.type, kind]));
const BY_CODE = new Map(RECORD_KINDS.flatMap((kind) => kind.codes.map((code) => [code, kind])));

export const kindOf = ({ type }: FrameRecord) => BY_TYPE.get(type) as RecordKind<FrameRecord>;

export function encodeRecord(record: FrameRecord): string {
  const kind = kindOf(record);
  const code = String(kind.codeOf?.(record) ?? kind.codes[0]);
  const body = code.slice(WIDTH.kind) + kind.encode(record);
  const length =
    body.length < LONG ? pad(body.length, WIDTH.length) : LONG + pad(body.length, WIDTH.longLength);
  return code[0] + length + body;
}

/** Skips kinds that it does not know, and throws on anything malformed. */
export function decodeRecords(digits: string): FrameRecord[] {
  const records: FrameRecord[] = [];
  for (const fields = new Fields(digits); !fields.done; ) {
    const kind = fields.number(WIDTH.kind);
    if (kind === KIND.padding) break;
    const length = fields.number(WIDTH.length);
    const body = fields.digits(length === LONG ? fields.number(WIDTH.longLength) : length);
    const subtype = kind === KIND.extended ? body.slice(0, WIDTH.subtype) : '';
    const code = Number(kind + subtype);
    const record = BY_CODE.get(code)?.decode(new Fields(body.slice(subtype.length)), code);
    if (record) records.push(record);
  }
  return records;
}
