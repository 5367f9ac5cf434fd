import { beaconKind } from '../beacons.ts';
import { parityKind, pieceKind, placesKind, receiptsKind } from '../broadcast/records.ts';
import { missedKind } from '../channel/loss-signs.ts';
import { ackKind, dataKind } from '../channel/records.ts';
import { greetingsKind, helloKind } from '../roster/records.ts';
import { resumeKind } from '../roster/resumption.ts';
import { stateKind } from '../states.ts';
import { unreadVariablesKind } from '../variables/announcements.ts';
import { capabilitiesKind } from './capabilities.ts';
import { pad } from './digits.ts';
import { Fields, KIND, LONG, type RecordKind, WIDTH } from './fields.ts';
import type { OPTIONAL_KINDS } from './optional-kinds.ts';

/** The codec, the endpoint and `watch` all learn of a record kind from this list, or from `optional-kinds.ts`. */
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
  unreadVariablesKind,
] as const;

export type FrameRecord = ReturnType<(typeof KINDS | typeof OPTIONAL_KINDS)[number]['decode']>;
export const RECORD_KINDS: readonly RecordKind<FrameRecord>[] = KINDS;

const BY_TYPE = new Map<string, RecordKind<FrameRecord>>();
const BY_CODE = new Map<number, RecordKind<FrameRecord>>();

export function registerKinds(kinds: readonly RecordKind<FrameRecord>[]): void {
  for (const kind of kinds) {
    BY_TYPE.set(kind.type, kind);
    for (const code of kind.codes) BY_CODE.set(code, kind);
  }
}

registerKinds(KINDS);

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
