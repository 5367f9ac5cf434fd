import type { Channel } from '../channel/channel.ts';
import { type FrameBuilder, weakestOf } from '../frame-builder.ts';
import type { Part } from '../part.ts';
import { Repeats } from '../repeats.ts';
import { entryRoom } from './sizes.ts';

/** If every reader answered every piece, the answers would hide the pieces. */
export const RECEIPT_DELAY_MS = 400;

/** Acknowledges pieces: many writers in one record, and in no hurry while a message is still coming. */
export class Receipts implements Part {
  readonly writes = 'ack';
  /** In order of waiting. */
  readonly #dueAtMs = new Map<Channel, number>();
  readonly #recent = new Repeats<Channel>();
  #inThisFrame: Channel[] = [];

  owe(channel: Channel, dueAtMs: number): void {
    this.#dueAtMs.set(channel, Math.min(dueAtMs, this.#dueAtMs.get(channel) ?? Infinity));
  }

  forget(channel: Channel): void {
    this.#dueAtMs.delete(channel);
    this.#recent.delete(channel);
  }

  writeAtMs(): number {
    return Math.min(...this.#dueAtMs.values());
  }

  /** Those that are not due yet ride along for nothing. */
  fill(frame: FrameBuilder): void {
    this.#inThisFrame = this.#write(frame, [...this.#dueAtMs.keys()]);
    for (const channel of this.#inThisFrame) {
      this.#dueAtMs.delete(channel);
      this.#recent.add(channel);
    }
    frame.overflowed = this.#dueAtMs.size > 0;
  }

  fillSpareRoom(frame: FrameBuilder): void {
    const said = new Set(this.#inThisFrame.splice(0));
    const recent = this.#recent.take().filter((channel) => !said.has(channel));
    this.#write(frame, recent);
  }

  /** Returns those that fitted. Only a whole acknowledgement can say which later segments are held. */
  #write(frame: FrameBuilder, channels: Channel[]): Channel[] {
    const hasGap = ({ receiver }: Channel): boolean => receiver.window.holdsLater;
    const whole = channels.filter((channel) => hasGap(channel) && channel.acknowledge(frame));
    const rest = channels.filter((channel) => !hasGap(channel) && frame.reaches(channel.member.capabilities));
    const reader = weakestOf(rest.map(({ member }) => member.capabilities));
    const packed = rest.slice(0, entryRoom(frame.room(reader)));
    const entries = packed.map(({ member, receiver }) => ({ to: member.alias, seqno: receiver.window.next }));
    if (entries.length > 0) frame.add([{ type: 'receipts', entries }], reader);
    return [...whole, ...packed];
  }
}
