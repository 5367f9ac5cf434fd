import { FrameBuilder, type Framing, type Reader } from './frame-builder.ts';
import { PROFILES } from './limits.ts';
import type { FrameScope, FrameSource, PackedFrame } from './link/link.ts';
import type { Context, Part } from './part.ts';
import { Greeter } from './roster/greeter.ts';
import { Heartbeat } from './roster/heartbeat.ts';
import { FRAME_COUNT_MODULUS } from './wire/fields.ts';
import { FRAME_HEADER_DIGITS, openWrapping } from './wire/frame.ts';
import { encodeRecord } from './wire/records.ts';

const FRAMING: Framing = {
  shortCapacity: openWrapping.capacity(PROFILES.scratch.valueDigits) - FRAME_HEADER_DIGITS,
  encode: encodeRecord,
};

const isIn = (scope: FrameScope, { writes }: Part): boolean =>
  writes !== undefined && (scope === 'all' || (scope === 'data') === (writes === 'data'));

/** Shares each frame's room among the parts. Data goes last, except that a part left out goes first next time. */
export class Packer implements FrameSource {
  readonly #context: Context;
  readonly #parts: readonly Part[];
  readonly #leftOut = new Map<FrameScope, Part | undefined>();
  readonly #counts: Record<FrameScope, number> = { all: 0, control: 0, data: 0 };

  constructor(context: Context, parts: readonly Part[]) {
    this.#context = context;
    this.#parts = parts;
  }

  get isLeaving(): boolean {
    return this.#context.part(Greeter).isLeaving;
  }

  wantsWrite(scope: FrameScope, nowMs: number): boolean {
    return this.#writers.some((part) => isIn(scope, part) && nowMs >= (part.writeAtMs?.() ?? Infinity));
  }

  pack(
    scope: FrameScope,
    capacity: number,
    atMs: number,
    reaches?: (reader: Reader) => boolean,
  ): PackedFrame {
    const frame = new FrameBuilder(FRAMING, capacity - FRAME_HEADER_DIGITS, atMs, reaches);
    const heartbeat = this.#context.part(Heartbeat);
    const parts = this.#writers
      .filter((part) => isIn(scope, part))
      .sort((a, b) => Number(a.writes === 'data') - Number(b.writes === 'data'));
    const first = Math.max(0, parts.indexOf(this.#leftOut.get(scope) as Part));
    let leftOut: Part | undefined;
    for (const [turn, part] of [...parts.slice(first), ...parts.slice(0, first)].entries()) {
      frame.overflowed = false;
      part.fill?.(frame);
      if (frame.overflowed && turn > 0) leftOut ??= part;
    }
    this.#leftOut.set(scope, leftOut);
    for (const part of parts) if (frame.digits === '') part.fillIdleWrite?.(frame);
    if (frame.digits === '' && frame.hasPutOff) return { ...frame, contents: '', isPutOff: true };
    if (frame.digits === '') {
      heartbeat.fillEmptyFrame(frame);
    } else {
      frame.beginSpareRoom();
      for (const part of parts) part.fillSpareRoom?.(frame);
    }
    heartbeat.handleOwnFrame(frame);
    const count = ++this.#counts[scope] % FRAME_COUNT_MODULUS;
    const contents = `${this.#context.roster.self.alias}${count}${frame.digits}`;
    return { ...frame, contents, isPutOff: false };
  }

  /** A leaver's last acknowledgements go ahead of its goodbye, after which nobody would read them. */
  get #writers(): readonly Part[] {
    const greeter = this.#context.part(Greeter);
    return greeter.isLeaving
      ? [...this.#parts.filter(({ writes }) => writes === 'ack'), greeter]
      : this.#parts;
  }
}
