import { LONG_PIECE_RECEIPT_DELAY_MS } from '../broadcast/receipt-times.ts';
import { Receipts } from '../broadcast/receipts.ts';
import { Sharing } from '../broadcast/sharing.ts';
import { PIECES_PER_RUN } from '../broadcast/sizes.ts';
import { type ErrorCode, notSent } from '../errors.ts';
import type { LeaveReason, ReceivedMessage, Send } from '../events.ts';
import type { FrameBuilder } from '../frame-builder.ts';
import { LONG_FRAME_DIGITS, MAX_REASSEMBLY_DIGITS } from '../limits.ts';
import type { Context, Part } from '../part.ts';
import { fromPayload } from '../payload.ts';
import type { Member } from '../roster/contact.ts';
import { Greeter } from '../roster/greeter.ts';
import type { User } from '../user.ts';
import type { FrameRecord } from '../wire/records.ts';
import { Acknowledgements } from './acknowledgements.ts';
import { Channel } from './channel.ts';
import { Compression } from './compression.ts';
import { ahead, type Segment, WINDOW_SEGMENTS } from './window.ts';

const RECENT_MS = 10_000;

export const FAREWELLS: Record<LeaveReason, (name: string) => string> = {
  left: (name) => `${name} left the room. Wait for them to join again.`,
  unresponsive: (name) =>
    `${name} stopped answering and was removed. They may have gone or lost their connection, or the server may be ignoring our writes, as Scratch does for New Scratchers.`,
  replaced: (name) => `${name} started afresh, as after a reload. Send to the new ${name}.`,
  disconnected: () => 'The server has been out of reach for too long. Send again once the status is online.',
};

/** Every user's channel: sharing each frame among them, and handing over what they receive. */
export class Channels implements Part {
  readonly writes = 'data';
  readonly #context: Context;
  readonly #acks: Acknowledgements;
  readonly #receipts: Receipts;
  readonly #sharing: Sharing;
  readonly #compression: Compression;
  readonly #byId = new Map<string, Channel>();
  /** In order of waiting, which is what makes the turns fair. */
  readonly #sending = new Set<Channel>();

  constructor(context: Context) {
    this.#context = context;
    this.#acks = context.part(Acknowledgements);
    this.#receipts = context.part(Receipts);
    this.#sharing = context.part(Sharing);
    this.#compression = context.part(Compression);
  }

  send(send: Send, nowMs: number): void {
    const channel = this.#byId.get(send.to.id);
    if (!channel) throw notSent('peer-left', `${send.to.name} is no longer in the room.`);
    channel.send(send, nowMs);
    if (send.copies > 1) this.#sharing.add(channel, send.payload);
    if (!channel.member.isAway) this.#sending.add(channel);
  }

  abort(send: Send, code: ErrorCode, text: string): void {
    this.#byId.get(send.to.id)?.abort(send, code, text);
  }

  confirm({ from, payload }: ReceivedMessage, nowMs: number): void {
    const channel = this.#byId.get(from.id);
    if (!channel?.receiver.confirm(payload)) return;
    (channel.isReadingPieces ? this.#receipts : this.#acks).owe(channel);
    this.#read(channel, nowMs);
  }

  /** An acknowledgement cannot leave out one message, so the pairing has to end. */
  refuse({ from, payload }: ReceivedMessage, nowMs: number): void {
    const channel = this.#byId.get(from.id);
    if (channel?.receiver.confirm(payload)) this.#context.roster.renew(channel.member, nowMs);
  }

  isReceivingFrom(user: User, sinceMs: number): boolean {
    const channel = this.#byId.get(user.id);
    return !!channel && channel.dataHeardAtMs > sinceMs && channel.receiver.bufferedDigits > 0;
  }

  handleRecords(records: FrameRecord[], from: Member, nowMs: number): void {
    const channel = this.#byId.get(from.user.id) as Channel;
    const { alias } = this.#context.roster.self;
    for (const record of records) {
      if (record.type === 'data' && record.to === alias) this.#handleData(channel, record, nowMs);
      else if (record.type === 'ack' && record.to === alias) channel.handleAck(record, nowMs);
      else if (record.type === 'receipts') {
        const receipt = record.entries.find(({ to }) => to === alias);
        if (receipt) channel.handleReceipt(receipt.seqno, nowMs);
      }
    }
  }

  /** Returns false if a run that starts there cannot be of this pairing. */
  handlePlace(from: Member, firstSeqno: number, nowMs: number): boolean {
    const channel = this.#byId.get(from.user.id) as Channel;
    const gap = ahead(channel.receiver.window.next, firstSeqno);
    const isOurs = gap <= WINDOW_SEGMENTS && gap >= -PIECES_PER_RUN - WINDOW_SEGMENTS;
    const isRetry = gap < 0 || channel.receiver.window.holdsLater;
    if (!isOurs) this.#context.part(Greeter).owe(from, true);
    else if (isRetry) this.#receipts.owe(channel);
    else this.#receipts.oweWhenQuiet(channel, nowMs);
    return isOurs;
  }

  /** A repeat is not acknowledged, since it is most likely for somebody else. */
  handlePiece(from: Member, piece: Segment, nowMs: number): void {
    const channel = this.#byId.get(from.user.id) as Channel;
    if (!channel.receiver.window.isDuplicate(piece.seqno)) this.#handleData(channel, piece, nowMs);
  }

  writeAtMs(): number {
    for (const channel of this.#sending) if (channel.wantsWrite) return -Infinity;
    return Infinity;
  }

  fill(frame: FrameBuilder): void {
    let isServed = false;
    for (const channel of [...this.#sending]) {
      if (!channel.wantsWrite || !frame.reaches(channel.member.capabilities)) continue;
      if (!channel.fill(frame)) break;
      isServed = true;
      this.#sending.delete(channel);
      this.#sending.add(channel);
      if (this.#context.link.hasOneRecipient) break;
    }
    // A channel further down the line that finds no room is not starved: it is first in the next frame.
    if (isServed) frame.overflowed = false;
  }

  deadlineMs(): number {
    let deadlineMs = Infinity;
    for (const channel of this.#sending) {
      if (channel.isIdle) this.#sending.delete(channel);
      else deadlineMs = Math.min(deadlineMs, channel.deadlineMs());
    }
    return deadlineMs;
  }

  handleTime(nowMs: number): void {
    for (const channel of this.#sending) if (!channel.isIdle) channel.handleTime(nowMs);
  }

  handlePairing(member: Member, nowMs: number): void {
    const channel = this.#byId.get(member.user.id);
    if (channel) channel.handleNewPairing(nowMs);
    else this.#byId.set(member.user.id, new Channel(member, this.#context, this.#compression));
  }

  handleAway({ user }: Member): void {
    this.#sending.delete(this.#byId.get(user.id) as Channel);
  }

  handleResume({ user }: Member, nowMs: number): void {
    const channel = this.#byId.get(user.id) as Channel;
    channel.handleResume(nowMs);
    this.#sending.add(channel);
  }

  handleRemoval({ user }: Member, reason: LeaveReason): void {
    const channel = this.#byId.get(user.id) as Channel;
    channel.failAll(reason === 'disconnected' ? 'offline' : 'peer-left', FAREWELLS[reason](user.name));
    this.#byId.delete(user.id);
    this.#sending.delete(channel);
    this.#acks.forget(channel);
    this.#receipts.forget(channel);
  }

  handleConnect(downtimeMs: number, nowMs: number): void {
    for (const channel of this.#sending) channel.handleReconnect(downtimeMs, nowMs);
  }

  /** A goodbye must not outrun a lost acknowledgement, or the sender would never learn that we had its message. */
  handleLeave(nowMs: number): void {
    for (const channel of this.#byId.values()) {
      if (nowMs - channel.dataHeardAtMs < RECENT_MS) this.#acks.repeat(channel);
    }
  }

  #handleData(channel: Channel, segment: Segment, nowMs: number): void {
    if (!channel.receiver.window.add(segment)) {
      // Checks that both sides still mean the same pairing.
      this.#context.part(Greeter).owe(channel.member, true);
      return;
    }
    channel.dataHeardAtMs = nowMs;
    channel.isReadingPieces = !!segment.isShared;
    if (!segment.isShared) this.#acks.owe(channel);
    else if (segment.digits.length < LONG_FRAME_DIGITS) this.#receipts.oweWhenQuiet(channel, nowMs);
    else this.#receipts.owe(channel, nowMs + LONG_PIECE_RECEIPT_DELAY_MS);
    this.#read(channel, nowMs);
    // Nobody within an even share of the bound can be the cause of passing it.
    if (channel.receiver.bufferedDigits * this.#byId.size > MAX_REASSEMBLY_DIGITS) this.#shedBuffers(nowMs);
  }

  #read(channel: Channel, nowMs: number): void {
    const { receiver, member } = channel;
    const { emit, stats, trace, roster } = this.#context;
    try {
      for (let parcel = receiver.takeParcel(); parcel; parcel = receiver.takeParcel()) {
        for (const payload of parcel) {
          const message = fromPayload(payload);
          if (message) emit({ type: 'message', message: { from: member.user, payload, ...message } });
          else receiver.confirm(payload);
        }
      }
    } catch {
      stats.junk++;
      trace('junk', `${member.user.name} sent a message that makes no sense`);
      roster.renew(member, nowMs);
    }
  }

  #shedBuffers(nowMs: number): void {
    const channels = [...this.#byId.values()];
    const sizeOf = ({ receiver }: Channel): number => receiver.bufferedDigits;
    if (channels.reduce((sum, channel) => sum + sizeOf(channel), 0) <= MAX_REASSEMBLY_DIGITS) return;
    this.#context.trace('junk', 'too much is unfinished: dropping the largest');
    this.#context.roster.renew(channels.reduce((a, b) => (sizeOf(b) > sizeOf(a) ? b : a)).member, nowMs);
  }
}
