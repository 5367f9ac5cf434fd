import { BASE_LANES } from '../../../../protocol/limits.ts';
import { ANNOUNCED, READS } from '../../../../protocol/wire/capabilities.ts';
import { CRC_DIGITS } from '../../../../protocol/wire/digits.ts';
import { KIND, WIDTH } from '../../../../protocol/wire/fields.ts';
import { FRAME_HEADER_DIGITS, openWrapping, VERSION } from '../../../../protocol/wire/frame.ts';
import { define, join, length, list, minus, mod, plus, type Value, variable } from '../language/index.ts';
import { computeCrc, crc, digitsChecked } from './crc.ts';
import { pad, piece } from './digits.ts';
import { FRAME_DIGITS } from './limits.ts';
import { assembly } from './part.ts';
import { myId } from './public.ts';
import { myAlias, myEpoch, myNameDigits } from './self.ts';

export const RECORD_HEADER_DIGITS = WIDTH.kind + WIDTH.length;
/** Purpose, id, epoch, reads and size. The name follows. */
export const HELLO_DIGITS = 1 + WIDTH.id + WIDTH.epoch + 2;
export const ACK_DIGITS = WIDTH.alias + WIDTH.seqno + CRC_DIGITS;
/** The size digit that stands for the smallest limit. */
const SMALLEST_SIZE = 0;

export const frame = variable('_frame', 'sprite', '');
export const records = variable('_records', 'sprite', '');
/** Of the frame being read, even before it has been checked, so a part's `wantsFrame` may look. */
export const recordKinds = list('record kinds');
const frameCount = variable('frame count');

export const room = minus(openWrapping.capacity(FRAME_DIGITS) - FRAME_HEADER_DIGITS, length(records));

/** In a crowd, a frame that waits for the next tick is usually written over. This takes it off the tick's budget. */
export const keepReading = (): void => digitsChecked.change(minus(0, length(frame)));

export const addRecord = define(
  'add a record of kind (kind) holding (body)',
  'A frame is made of records. Each starts with its kind and its length.',
  (kind, body) => {
    pad(length(body), WIDTH.length);
    records.set(join(records, kind, piece, body));
  },
);

/** As `addRecord`, for any kind. One from 800 up is written as kind 8, with a subtype in front of its body. */
export function addRecordOf(kind: number, body: Value): void {
  const [first = '', ...subtype] = String(kind);
  addRecord(first, subtype.length > 0 ? join(subtype.join(''), body) : body);
}

/** A digit for each capability, up to the last that the sprite has. */
export function capabilityDigits(): Value[] {
  const { parts, lanes } = assembly();
  const announced = Object.assign(
    { readsLanes: lanes % BASE_LANES },
    ...parts.map(({ announces }) => announces),
  );
  const digits: Value[] = ANNOUNCED.map((name) => announced[name] ?? 0);
  return digits.slice(0, digits.findLastIndex((digit) => digit !== 0) + 1);
}

export const addHello = define(
  'add a hello for purpose (purpose)',
  'Says who we are, and that we only read short, plain text. Purpose 0 is hello, and 2 is goodbye.',
  (purpose) =>
    addRecord(KIND.hello, join(purpose, myId, myEpoch, `${READS.asciiText}${SMALLEST_SIZE}`, myNameDigits)),
);

export const sealFrame = define(
  'seal the frame',
  'Makes "_frame": a version, our alias, a count so that it differs from the last one, the records, and a CRC.',
  () => {
    frameCount.set(mod(plus(frameCount, 1), 10));
    frame.set(join(VERSION.open, myAlias, frameCount, records));
    computeCrc(length(frame), frame, 0);
    pad(crc, CRC_DIGITS);
    frame.set(join(frame, piece));
  },
);
