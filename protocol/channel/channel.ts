import { Sharing } from '../broadcast/sharing.ts';
import { CloudpostError, type Delivery, type ErrorCode } from '../errors.ts';
import type { Progress, Send } from '../events.ts';
import type { FrameBuilder } from '../frame-builder.ts';
import type { Context } from '../part.ts';
import type { Member } from '../roster/contact.ts';
import type { Compression } from './compression.ts';
import { Outbox, type Span } from './outbox.ts';
import { checkReadable } from './readable.ts';
import { Receiver } from './receiver.ts';
import { Sender, type SpanListener } from './sender.ts';
import { type Acknowledgement, firstSeqno } from './window.ts';

/** Both together end sends to a peer who answers probes, yet takes no data. Its handler may be at work so long. */
const STUCK = { timeouts: 20, ms: 60_000 };

/** All messaging with one user. It outlives their pairings: what was never sent moves on to the next. */
export class Channel {
  readonly member: Member;
  readonly outbox: Outbox;
  sender!: Sender;
  receiver!: Receiver;
  dataHeardAtMs = -Infinity;
  /** Whether the latest segment to come was a piece. */
  isReadingPieces = false;
  readonly #context: Context;
  readonly #unsettled = new Set<Send>();
  #waitingSinceMs = 0;
  #patienceMs = 0;

  constructor(member: Member, context: Context, compression: Compression) {
    this.member = member;
    this.#context = context;
    this.outbox = new Outbox(member.capabilities, context.compressors, compression, context.part(Sharing));
    this.#startPairing();
  }

  get isIdle(): boolean {
    return this.outbox.isEmpty && this.sender.isEmpty;
  }

  get wantsWrite(): boolean {
    return this.sender.wantsWrite;
  }

  /** Throws if the recipient could not read the message. */
  send(send: Send, nowMs: number): void {
    checkReadable(send.payload, this.member);
    if (this.isIdle) this.#waitingSinceMs = nowMs;
    this.#unsettled.add(send);
    this.outbox.push(send);
    this.#report(send, 'waiting', 0);
  }

  abort(send: Send, code: ErrorCode, text: string): void {
    if (this.#unsettled.has(send)) this.#fail(send, code, text, this.outbox.withdraw(send));
  }

  failAll(code: ErrorCode, text: string): void {
    const unsent = new Set(this.outbox.withdrawAll());
    for (const send of this.#unsettled) {
      this.#fail(send, code, text, unsent.has(send) ? 'not-sent' : 'unknown');
    }
  }

  /** What was under way cannot be sent again: the new pairing would not know it for a repeat. */
  handleNewPairing(nowMs: number): void {
    this.outbox.restart();
    const text = `Contact with ${this.member.user.name} broke off while this was under way, or they would not take it. Send again if a repeat would do no harm.`;
    for (const { parcel } of this.sender.unconfirmedSpans) {
      for (const send of parcel.sends) this.#fail(send, 'interrupted', text, 'unknown');
    }
    this.#waitingSinceMs = nowMs;
    this.#startPairing();
  }

  handleReconnect(downtimeMs: number, nowMs: number): void {
    this.#waitingSinceMs = Math.min(nowMs, this.#givesUpAtMs(downtimeMs));
    this.sender.retryOldest();
  }

  handleResume(nowMs: number): void {
    this.#waitingSinceMs = nowMs;
    this.sender.resume();
  }

  handleAck(ack: Acknowledgement, nowMs: number): void {
    const unsettledBefore = this.#unsettled.size;
    if (this.sender.handleAck(ack, nowMs)) this.#context.roster.handleAnswer(this.member, nowMs);
    if (this.#unsettled.size === unsettledBefore) return;
    this.#context.trace('handshake', `${this.member.user.name} acknowledged it, and the CRC matches`);
  }

  /** A receipt has no CRC, and its seqno alone ties it to the pairing. */
  handleReceipt(next: number, nowMs: number): void {
    const crc = this.sender.window.crcBefore(next);
    if (crc !== undefined) this.handleAck({ next, crc, held: '' }, nowMs);
  }

  /** Returns whether it fitted. */
  acknowledge(frame: FrameBuilder): boolean {
    const { alias, capabilities } = this.member;
    return frame.add([{ type: 'ack', to: alias, ...this.receiver.window.acknowledgement() }], capabilities);
  }

  /** Returns whether it added anything. */
  fill(frame: FrameBuilder): boolean {
    const { retried, fresh } = this.sender.fill(frame);
    if (retried + fresh === 0) return false;
    this.member.suspicion.expectAnswer(frame.atMs);
    this.#context.stats.retries += retried;
    if (retried > 0)
      this.#context.trace('retry', `no acknowledgement from ${this.member.user.name}: sending again`);
    return true;
  }

  deadlineMs(): number {
    if (this.outbox.hasChanged) return -Infinity;
    const { intervalMs, patienceMs } = this.#context.link;
    return Math.min(this.sender.retryAtMs(intervalMs), this.#givesUpAtMs(patienceMs));
  }

  handleTime(nowMs: number): void {
    const { link, roster } = this.#context;
    if (this.outbox.hasChanged) this.outbox.compressAhead();
    if (nowMs >= this.sender.retryAtMs(link.intervalMs)) this.sender.handleTimeout(nowMs);
    this.#followPatience(link.patienceMs, nowMs);
    if (nowMs < this.#givesUpAtMs(this.sender.timeouts > STUCK.timeouts ? STUCK.ms : link.patienceMs)) return;
    this.failAll(
      'timeout',
      `${this.member.user.name} is here, but nothing has got through for a long time. They may not be taking their messages, or the server may be dropping values this long: check the profile.`,
    );
    roster.renew(this.member, nowMs);
  }

  /** When a slow link recovers and its patience shrinks, the time already waited shrinks with it. */
  #followPatience(patienceMs: number, nowMs: number): void {
    if (patienceMs < this.#patienceMs) {
      const waitedMs = nowMs - this.#givesUpAtMs(0);
      this.#waitingSinceMs = nowMs - (waitedMs * patienceMs) / this.#patienceMs;
    }
    this.#patienceMs = patienceMs;
  }

  #givesUpAtMs(patienceMs: number): number {
    return Math.max(this.#waitingSinceMs, this.sender.progressAtMs) + patienceMs;
  }

  #startPairing(): void {
    const seqno = firstSeqno(this.member.mine, this.member.theirs);
    this.receiver = new Receiver(seqno, this.#context.compressors);
    this.sender = new Sender(seqno, this.outbox, this.member, this.#context, this.#onSpan);
  }

  readonly #onSpan: SpanListener = (span: Span, fate) => {
    const { parcel, start, end } = span;
    if (fate === 'sent' && start > 0) return;
    if (fate === 'confirmed') parcel.confirmedDigits = end;
    const share = parcel.confirmedDigits / parcel.digits.length;
    for (const send of parcel.sends) {
      if (!this.#unsettled.has(send)) continue;
      this.#report(send, fate === 'confirmed' && share < 1 ? 'sent' : fate, share);
      if (share < 1) continue;
      this.#unsettled.delete(send);
      this.#context.emit({ type: 'settled', send });
    }
  };

  #report(send: Send, stage: Progress['stage'], share: number): void {
    const totalBytes = send.payload.bytes.length;
    const progress = { stage, confirmedBytes: Math.floor(share * totalBytes), totalBytes };
    this.#context.emit({ type: 'progress', send, progress });
  }

  #fail(send: Send, code: ErrorCode, text: string, delivery: Delivery): void {
    if (!this.#unsettled.delete(send)) return;
    this.#context.emit({ type: 'settled', send, error: new CloudpostError(code, text, { delivery }) });
  }
}
