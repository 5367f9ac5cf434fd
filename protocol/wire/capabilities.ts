import { BASE_LANES, MAX_LANES } from '../limits.ts';
import { KIND, type RecordKind } from './fields.ts';

/** The digit in a hello. Each level includes those before it. */
export const READS = { asciiText: 0, deflate: 1, brotli: 2 } as const;

/** The size digit of a hello stands for this many bytes, doubled that many times. */
export const SMALLEST_LIMIT_BYTES = 2048;

/** For a peer that reads only text, yet reads envelopes. This much takes half a minute to send. */
export const LONGEST_TEXT_ANSWER_BYTES = 32_768;

/** The digits of a capabilities record, in order. Add new ones at the end: a reader skips those past its own. */
export const ANNOUNCED = [
  'refusesMessages',
  'readsPieces',
  'readsLanes',
  'sharesVariables',
  'readsEnvelopes',
] as const;

/** As `readsPieces`. Each level includes the one before it. */
export const READS_PIECES = { plain: 1, parity: 2 } as const;

/** As `readsLanes`. Any other digit but 0 is a number of lanes. */
export const ALL_LANES = 9;

export function lanesRead(readsLanes: number): number {
  return readsLanes === ALL_LANES ? MAX_LANES : readsLanes || BASE_LANES;
}

/** Each is 0 for a peer that does not announce it. */
export type Announced = Record<(typeof ANNOUNCED)[number], number>;
export type CapabilitiesRecord = { type: 'capabilities' } & Partial<Announced>;

export interface Capabilities extends Announced {
  limitBytes: number;
  /** It reads from lane 1 to this one. */
  lanes: number;
  /** Otherwise it takes only printable ASCII text, in the text codec. */
  anyData: boolean;
  /** Bundles too. */
  deflate: boolean;
  /** Columns too. */
  brotli: boolean;
  /** Checking the CRC of over 256 digits would freeze a project in blocks. */
  longFrames: boolean;
  /** Otherwise all the segments that follow a lost one are wasted. */
  holdsEarlySegments: boolean;
  /** A project in a hidden tab takes a second or two. */
  answersPromptly: boolean;
  /** A project in blocks loses all that it was told when its page is reloaded. */
  mayKeepMessages: boolean;
}

export function capabilitiesOf(
  { reads, limitBytes }: { reads: number; limitBytes: number },
  announced?: Partial<Announced>,
): Capabilities {
  const isFull = reads >= READS.deflate;
  const capabilities = {
    limitBytes,
    lanes: lanesRead(announced?.readsLanes ?? 0),
    anyData: isFull,
    deflate: isFull,
    brotli: reads >= READS.brotli,
    longFrames: isFull,
    holdsEarlySegments: isFull,
    answersPromptly: isFull,
    mayKeepMessages: isFull,
  } as Capabilities;
  for (const name of ANNOUNCED) capabilities[name] = announced?.[name] ?? 0;
  return capabilities;
}

/** All that every peer can read. */
export const BASIC = capabilitiesOf({ reads: READS.asciiText, limitBytes: SMALLEST_LIMIT_BYTES });

export const capabilitiesKind: RecordKind<CapabilitiesRecord> = {
  type: 'capabilities',
  codes: [KIND.capabilities],
  encode: (record) => ANNOUNCED.map((name) => record[name] ?? 0).join(''),
  decode(body) {
    const digits = body.digits();
    const record: CapabilitiesRecord = { type: 'capabilities' };
    for (const [at, name] of ANNOUNCED.entries()) record[name] = Number(digits[at] ?? 0);
    return record;
  },
  watch(record, writer) {
    const names = ANNOUNCED.filter((name) => record[name]);
    if (writer.isNews('capabilities', `${names}`))
      writer.report('capabilities', `announces ${names.join(', ') || 'nothing that we know'}`, { names });
  },
};
