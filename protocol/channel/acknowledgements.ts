import type { FrameBuilder } from '../frame-builder.ts';
import type { Context, Part } from '../part.ts';
import { Repeats } from '../repeats.ts';
import type { Channel } from './channel.ts';

/** Copies follow a segment within this time, and a retry comes later. */
const LAST_COPY_MS = 350;

/** Writes the acknowledgements that we owe, in order of waiting, and repeats them in spare room. */
export class Acknowledgements implements Part {
  readonly writes = 'ack';
  readonly #owed = new Set<Channel>();
  readonly #recent = new Repeats<Channel>();
  readonly #written = new WeakMap<Channel, { text: string; atMs: number }>();
  readonly #context: Context;

  constructor(context: Context) {
    this.#context = context;
  }

  owe(channel: Channel): void {
    this.#owed.add(channel);
  }

  repeat(channel: Channel): void {
    this.#recent.add(channel);
  }

  forget(channel: Channel): void {
    this.#owed.delete(channel);
    this.#recent.delete(channel);
  }

  writeAtMs(): number {
    for (const channel of this.#owed) if (!this.#hasCrossedCopy(channel)) return -Infinity;
    return Infinity;
  }

  fill(frame: FrameBuilder): void {
    for (const channel of this.#owed) {
      if (!channel.acknowledge(frame)) continue;
      this.#written.set(channel, { text: textOf(channel), atMs: frame.atMs });
      this.#owed.delete(channel);
      this.#recent.add(channel);
    }
  }

  fillSpareRoom(frame: FrameBuilder): void {
    const said = new Set(frame.records.map((record) => record.type === 'ack' && record.to));
    for (const channel of this.#recent.take())
      if (!said.has(channel.member.alias)) channel.acknowledge(frame);
  }

  /** A copy that was written before our answer could arrive does not mean that the answer was lost. */
  #hasCrossedCopy(channel: Channel): boolean {
    const { loss, roundTrip } = channel.member;
    const last = this.#written.get(channel);
    if (!last || loss.level !== 'none' || this.#context.link.hasOneRecipient) return false;
    const isSoon = channel.dataHeardAtMs - last.atMs < Math.min(roundTrip.ms, LAST_COPY_MS);
    return isSoon && last.text === textOf(channel);
  }
}

const textOf = ({ receiver }: Channel): string => Object.values(receiver.window.acknowledgement()).join();
