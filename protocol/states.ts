import type { Compressors } from './codec/compressors.ts';
import { ParcelCodec, writeParcel } from './codec/parcel.ts';
import type { FrameBuilder } from './frame-builder.ts';
import { MAX_STATE_BYTES } from './limits.ts';
import type { Context, Part } from './part.ts';
import { fromPayload, type Message, type Payload } from './payload.ts';
import type { Member } from './roster/contact.ts';
import { distance, pad } from './wire/digits.ts';
import { bodyRoom, KIND, type RecordKind, WIDTH } from './wire/fields.ts';
import type { FrameRecord } from './wire/records.ts';

const HEADER_DIGITS = WIDTH.version + 2 * WIDTH.part;
const VERSION_MODULUS = 10 ** WIDTH.version;
/** Well above what the largest state needs, in a private room too. */
const MAX_PARTS = 32;
const MAX_PART_DIGITS = 2500;

/** Nobody acknowledges a state, so the last one is repeated, ever more rarely. */
const FIRST_REPEAT_MS = 150;
const REPEAT_GROWTH = 1.5;
const RAREST_REPEAT_MS = 30_000;
/** Longer pauses vary, or peers who stopped together would hide one another's repeats every time. */
const STAGGERED_REPEAT_MS = 1000;

export type StateRecord = { type: 'state'; version: number; part: number; parts: number; digits: string };

/** Writes our newest state to everyone, and reads theirs. */
export class States implements Part {
  readonly writes = 'data';
  readonly #context: Context;
  readonly #readers = new WeakMap<Member, StateReader>();
  #newer: Payload | undefined;
  #parts: StateRecord[] = [];
  #nextPart = 0;
  #version = 0;
  #repeatMs = FIRST_REPEAT_MS;
  #repeatAtMs = Infinity;

  constructor(context: Context) {
    this.#context = context;
  }

  set(payload: Payload): void {
    this.#newer = payload;
  }

  handleRecords(records: FrameRecord[], from: Member): void {
    const { compressors, emit, stats } = this.#context;
    for (const record of records) {
      if (record.type !== 'state') continue;
      const reader = this.#readers.get(from) ?? new StateReader(compressors);
      this.#readers.set(from, reader);
      try {
        const state = reader.handlePart(record);
        if (state) emit({ type: 'state', from: from.user, data: state.data });
      } catch {
        stats.junk++;
      }
    }
  }

  handlePairing(): void {
    this.#repeatSoon();
  }

  /** A user who is listed again is like a newcomer, whose state the application is told. */
  handleReturn(member: Member): void {
    this.#readers.get(member)?.allowRepeat();
  }

  handleResume(): void {
    this.#repeatSoon();
  }

  handleConnect(): void {
    this.#repeatSoon();
  }

  writeAtMs(): number {
    if (this.#context.roster.members.size === 0) return Infinity;
    return this.#newer || this.#nextPart > 0 ? -Infinity : this.#repeatAtMs;
  }

  fill(frame: FrameBuilder): void {
    if (frame.atMs < this.writeAtMs()) return;
    // A state that is partly written is finished first, or a large one that keeps changing would never arrive.
    if (this.#newer && this.#nextPart === 0) this.#split(this.#newer, frame.capacity);
    for (const part of this.#parts.slice(this.#nextPart)) {
      if (!frame.add([part])) return;
      if (part.parts > 1) frame.series ??= { type: part.type, startsHere: part.part === 0 };
      this.#nextPart++;
    }
    this.#nextPart = 0;
    const stretch = this.#repeatMs > STAGGERED_REPEAT_MS ? 1 - this.#context.random() / 4 : 1;
    this.#repeatAtMs = frame.atMs + stretch * this.#repeatMs;
    this.#repeatMs = Math.min(this.#repeatMs * REPEAT_GROWTH, RAREST_REPEAT_MS);
  }

  /** For someone who may not have it. */
  #repeatSoon(): void {
    if (this.#parts.length === 0) return;
    this.#repeatMs = FIRST_REPEAT_MS;
    this.#repeatAtMs = -Infinity;
  }

  #split(payload: Payload, capacity: number): void {
    const codec = new ParcelCodec(this.#context.compressors);
    const digits = writeParcel(codec.choose(payload, { deflate: true, brotli: false }));
    const size = bodyRoom(capacity) - HEADER_DIGITS;
    const parts = Math.ceil(digits.length / size);
    const version = (this.#version + 1) % VERSION_MODULUS;
    this.#parts = Array.from({ length: parts }, (_, part) => {
      return { type: 'state', version, part, parts, digits: digits.slice(part * size, (part + 1) * size) };
    });
    this.#version = version;
    this.#newer = undefined;
    this.#repeatSoon();
  }
}

/** Gathers one user's states, and lets through only those that are newer than all before. */
class StateReader {
  readonly #codec: ParcelCodec;
  #version: number | undefined;
  /** `undefined` once this version has been delivered, and empty if it is wanted again. */
  #parts: (string | undefined)[] | undefined;

  constructor(compressors: Compressors) {
    this.#codec = new ParcelCodec(compressors);
  }

  allowRepeat(): void {
    this.#parts ??= [];
  }

  /** Throws if the state is malformed. */
  handlePart({ version, part, parts, digits }: StateRecord): Message | undefined {
    if (part >= parts || parts > MAX_PARTS || digits.length > MAX_PART_DIGITS)
      throw new RangeError('bad part');
    const ahead = this.#version === undefined ? 1 : distance(this.#version, version, VERSION_MODULUS);
    if (ahead > 0 || (ahead === 0 && this.#parts?.length === 0)) {
      this.#version = version;
      this.#parts = new Array(parts).fill(undefined);
    }
    if (ahead < 0 || this.#parts?.length !== parts) return undefined;
    this.#parts[part] = digits;
    if (this.#parts.includes(undefined)) return undefined;
    const parcel = this.#parts.join('');
    this.#parts = undefined;
    const payload = this.#codec.readAlone(parcel, MAX_STATE_BYTES);
    return payload && fromPayload(payload);
  }
}

export const stateKind: RecordKind<StateRecord> = {
  type: 'state',
  codes: [KIND.state],
  part: States,
  encode: ({ version, part, parts, digits }) =>
    pad(version, WIDTH.version) + pad(part, WIDTH.part) + pad(parts, WIDTH.part) + digits,
  decode: (body) => ({
    type: 'state',
    version: body.number(WIDTH.version),
    part: body.number(WIDTH.part),
    parts: body.number(WIDTH.part),
    digits: body.digits(),
  }),
  watch(record, writer) {
    const state = writer.reader(StateReader).handlePart(record);
    if (state) writer.report('state', 'sets its state to', {}, state.data);
  },
};
