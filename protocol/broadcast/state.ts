import type { Compressors } from '../codec/compressors.ts';
import { ParcelCodec, writeParcel } from '../codec/parcel.ts';
import type { Draft, Source } from '../draft.ts';
import { MAX_STATE_BYTES } from '../limits.ts';
import { type Data, type Message, toLetter } from '../message.ts';
import { distance } from '../wire/digits.ts';
import { bodyRoom, READS, STATE_HEADER_DIGITS, type StateRecord, WIDTH } from '../wire/records.ts';

const VERSION_MODULUS = 10 ** WIDTH.version;
/** Well above what the largest state needs, in a private room too. */
const MAX_PARTS = 32;
const MAX_PART_DIGITS = 2500;

/** Nobody acknowledges a state, so the last one is repeated, ever more rarely. */
const FIRST_REPEAT_MS = 150;
const REPEAT_GROWTH = 1.5;
const RAREST_REPEAT_MS = 30_000;

/** Writes our newest state to everyone. */
export class StateWriter implements Source {
  readonly #compressors: Compressors;
  readonly #hasAudience: () => boolean;
  #newer: Message | undefined;
  #parts: StateRecord[] = [];
  #nextPart = 0;
  #version = 0;
  #repeatMs = FIRST_REPEAT_MS;
  #repeatAtMs = Infinity;

  constructor(compressors: Compressors, hasAudience: () => boolean) {
    this.#compressors = compressors;
    this.#hasAudience = hasAudience;
  }

  set(message: Message): void {
    this.#newer = message;
  }

  /** For someone who may not have it. */
  repeatSoon(nowMs: number): void {
    if (this.#parts.length === 0) return;
    this.#repeatMs = FIRST_REPEAT_MS;
    this.#repeatAtMs = nowMs;
  }

  dueAtMs(): number {
    if (!this.#hasAudience()) return Infinity;
    return this.#newer || this.#nextPart > 0 ? -Infinity : this.#repeatAtMs;
  }

  wantsWrite(nowMs: number): boolean {
    return nowMs >= this.dueAtMs();
  }

  fill(draft: Draft): void {
    if (!this.wantsWrite(draft.atMs)) return;
    // A state that is partly written is finished first, or a large one that keeps changing would never arrive.
    if (this.#newer && this.#nextPart === 0) this.#split(this.#newer, draft.capacity);
    for (const part of this.#parts.slice(this.#nextPart)) {
      if (!draft.add([part])) return;
      this.#nextPart++;
    }
    this.#nextPart = 0;
    this.#repeatAtMs = draft.atMs + this.#repeatMs;
    this.#repeatMs = Math.min(this.#repeatMs * REPEAT_GROWTH, RAREST_REPEAT_MS);
  }

  #split(message: Message, capacity: number): void {
    const digits = writeParcel(new ParcelCodec(this.#compressors).choose(message, READS.deflate));
    const size = bodyRoom(capacity) - STATE_HEADER_DIGITS;
    const parts = Math.ceil(digits.length / size);
    const version = (this.#version + 1) % VERSION_MODULUS;
    this.#parts = Array.from({ length: parts }, (_, part) => {
      return { type: 'state', version, part, parts, digits: digits.slice(part * size, (part + 1) * size) };
    });
    this.#version = version;
    this.#newer = undefined;
    this.#repeatMs = FIRST_REPEAT_MS;
    this.#repeatAtMs = -Infinity;
  }
}

/** Gathers one user's states, and lets through only those that are newer than all before. */
export class StateReader {
  readonly #compressors: Compressors;
  #version: number | undefined;
  /** `undefined` once this version has been delivered. */
  #parts: (string | undefined)[] | undefined;

  constructor(compressors: Compressors) {
    this.#compressors = compressors;
  }

  /** Throws if the state is malformed. */
  handlePart({ version, part, parts, digits }: StateRecord): { data: Data } | undefined {
    if (part >= parts || parts > MAX_PARTS || digits.length > MAX_PART_DIGITS)
      throw new RangeError('bad part');
    const ahead = this.#version === undefined ? 1 : distance(this.#version, version, VERSION_MODULUS);
    if (ahead > 0) {
      this.#version = version;
      this.#parts = new Array(parts).fill(undefined);
    }
    if (ahead < 0 || this.#parts?.length !== parts) return undefined;
    this.#parts[part] = digits;
    if (this.#parts.includes(undefined)) return undefined;
    const parcel = this.#parts.join('');
    this.#parts = undefined;
    return toLetter(new ParcelCodec(this.#compressors).read(parcel, MAX_STATE_BYTES)[0] as Message);
  }
}
