import type { Channel } from '../channel/channel.ts';
import { type FrameBuilder, weakestOf } from '../frame-builder.ts';
import type { Context, Part } from '../part.ts';
import { Repeats } from '../repeats.ts';
import { receiptDueAtMs } from './receipt-times.ts';
import { entryRoom } from './sizes.ts';

/** Acknowledges pieces: many writers in one record, and in no hurry while a message is still coming. */
export class Receipts implements Part {
  readonly writes = 'ack';
  /** In order of waiting. */
  readonly #owed = new Map<Channel, { sinceMs: number; dueAtMs: number; isUrgent: boolean }>();
  readonly #recent = new Repeats<Channel>();
  readonly #context: Context;
  #inThisFrame: Channel[] = [];

  constructor(context: Context) {
    this.#context = context;
  }

  owe(channel: Channel, dueAtMs = -Infinity): void {
    const owed = this.#owed.get(channel);
    const dueBeforeMs = owed?.isUrgent ? owed.dueAtMs : Infinity;
    this.#owed.set(channel, { sinceMs: dueAtMs, dueAtMs: Math.min(dueAtMs, dueBeforeMs), isUrgent: true });
  }

  /** For news that more pieces may soon outdate. */
  oweWhenQuiet(channel: Channel, nowMs: number): void {
    const { sinceMs = nowMs, isUrgent = false } = this.#owed.get(channel) ?? {};
    const dueAtMs = receiptDueAtMs(sinceMs, nowMs, this.#context.link.intervalMs);
    if (!isUrgent) this.#owed.set(channel, { sinceMs, dueAtMs, isUrgent });
  }

  forget(channel: Channel): void {
    this.#owed.delete(channel);
    this.#recent.delete(channel);
  }

  writeAtMs(): number {
    let atMs = Infinity;
    for (const { dueAtMs } of this.#owed.values()) atMs = Math.min(atMs, dueAtMs);
    return atMs;
  }

  /** Those that are not due yet ride along for nothing. */
  fill(frame: FrameBuilder): void {
    this.#inThisFrame = this.#write(frame, [...this.#owed.keys()]);
    for (const channel of this.#inThisFrame) {
      this.#owed.delete(channel);
      this.#recent.add(channel);
    }
    frame.overflowed = this.#owed.size > 0;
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
