import { Compression } from '../channel/compression.ts';
import { type Encoded, encodeParcel } from '../channel/parcels.ts';
import { ParcelCodec } from '../codec/parcel.ts';
import type { FrameBuilder } from '../frame-builder.ts';
import type { Context } from '../part.ts';
import type { Payload } from '../payload.ts';
import { WIDTH } from '../wire/fields.ts';
import { type Addressee, type Piece, type Run, readerOf } from './addressee.ts';
import type { Audience } from './audiences.ts';
import { PIECES_PER_RUN, pieceRoom, RUN_MODULUS } from './sizes.ts';

/** A smaller scrap of room is not worth a record's header. */
const SMALLEST_PIECE_DIGITS = 20;

/** Makes the next piece for an audience, and numbers it. */
export class PieceCutter {
  count = 0;
  readonly #context: Context;
  readonly #isPlaced: (run: number) => boolean;
  /** It remembers nothing, since each stream's dictionary is different. */
  readonly #codec: ParcelCodec;
  /** By the codecs that it was made for. Users who start apart get the same digits, and so can join up. */
  readonly #encoded = new WeakMap<Payload, Map<string, Encoded>>();
  #lastRun: number | undefined;

  constructor(context: Context, isPlaced: (run: number) => boolean) {
    this.#context = context;
    this.#isPlaced = isPlaced;
    this.#codec = new ParcelCodec(context.compressors);
  }

  /** Nothing if the frame is too full. It stops where another audience stands, so that the two become one. */
  cut(audience: Audience, all: Audience[], frame: FrameBuilder): Piece | undefined {
    const { members, offset } = audience;
    const reader = readerOf(members);
    const paceDigits = Math.max(...members.map(({ channel }) => channel.sender.mostDigits(frame.atMs)));
    const roomDigits = Math.min(pieceRoom(frame.room(reader)), paceDigits);
    if (roomDigits < SMALLEST_PIECE_DIGITS) return undefined;
    const parcel = audience.digits ?? this.#beginParcel(audience);
    // A parity record is longer than its pieces, and must fit a frame too.
    const size = parcel.length - offset > roomDigits ? roomDigits - WIDTH.mask : roomDigits;
    const stops = all.filter((other) => other.digits === parcel && other.offset > offset);
    const digits = parcel.slice(offset, Math.min(offset + size, ...stops.map((other) => other.offset)));
    const run = this.#runFor(members);
    const record = {
      type: 'piece',
      run: run.number,
      index: run.pieceCount++,
      starts: offset === 0,
      digits,
    } as const;
    const piece = { record, reader, order: this.count++ };
    for (const member of members) member.add(piece, run, frame.atMs);
    return piece;
  }

  #beginParcel({ members, payload }: Audience): string {
    const queues = members.map(({ channel }) => channel.outbox.sharedPayloads);
    const first = queues[0] as Payload[];
    const end = first.findIndex((each, index) => queues.some((queue) => queue[index] !== each));
    const allRead = (codec: 'deflate' | 'brotli'): boolean =>
      members.every(({ channel }) => channel.member.capabilities[codec]);
    const reader = { deflate: allRead('deflate'), brotli: allRead('brotli') };
    const known = this.#encoded.get(payload) ?? new Map<string, Encoded>();
    const key = JSON.stringify(reader);
    const payloads = end < 0 ? first : first.slice(0, end);
    const encode = () => encodeParcel(payloads, this.#codec, reader, this.#context.part(Compression));
    // A straggler catches up by bundles of what the others were sent one by one.
    const bundled = payloads.length > 1 ? encode() : undefined;
    const encoded = bundled && bundled.count > 1 ? bundled : (known.get(key) ?? bundled ?? encode());
    if (encoded.count === 1) this.#encoded.set(payload, known.set(key, encoded));
    for (const { channel } of members) channel.outbox.beginShared(encoded);
    return encoded.digits;
  }

  /** A place is never taken back, so a run goes on only while all of its audience follow it. */
  #runFor(members: Addressee[]): Run {
    const run = members[0]?.openRun;
    const isWhole = run?.audienceSize === members.length && members.every(({ openRun }) => openRun === run);
    if (isWhole && run.pieceCount < PIECES_PER_RUN) return run;
    let number = this.#lastRun ?? Math.floor(this.#context.random() * RUN_MODULUS);
    do number = (number + 1) % RUN_MODULUS;
    while (this.#isPlaced(number));
    this.#lastRun = number;
    return { number, audienceSize: members.length, pieceCount: 0 };
  }
}
