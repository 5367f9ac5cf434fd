import type { Compressors } from '../codec/compressors.ts';
import { isPrintable } from '../codec/text.ts';
import type { Draft } from '../draft.ts';
import { CloudpostError, type Delivery, type ErrorCode, notSent } from '../errors.ts';
import type { Outgoing, Progress, Reporter } from '../events.ts';
import { MESSAGE_KIND } from '../message.ts';
import type { Member } from '../roster/contact.ts';
import { type AckRecord, READS } from '../wire/records.ts';
import { Outbox, type Span } from './outbox.ts';
import { Receiver } from './receiver.ts';
import { Sender, type SpanListener } from './sender.ts';
import { firstSeqno } from './window.ts';

/** About a minute of retries. It ends sends to a peer who answers probes, yet takes no data. */
const MAX_TIMEOUTS = 20;

/** All messaging with one user. It outlives their pairings: what was never sent moves on to the next. */
export class Channel {
  readonly member: Member;
  receiver!: Receiver;
  dataHeardAtMs = -Infinity;
  readonly #compressors: Compressors;
  readonly #reporter: Reporter;
  readonly #outbox: Outbox;
  readonly #unsettled = new Set<Outgoing>();
  #sender!: Sender;
  #waitingSinceMs = 0;

  constructor(member: Member, compressors: Compressors, reporter: Reporter) {
    this.member = member;
    this.#compressors = compressors;
    this.#reporter = reporter;
    this.#outbox = new Outbox(member.identity.reads, compressors, reporter);
    this.#startPairing();
  }

  get isIdle(): boolean {
    return this.#outbox.isEmpty && this.#sender.isEmpty;
  }

  get wantsWrite(): boolean {
    return this.#sender.wantsWrite;
  }

  /** Throws if the recipient could not read the message. */
  send(outgoing: Outgoing, nowMs: number): void {
    const { name, reads, limitBytes } = this.member.identity;
    const { kind, bytes } = outgoing.message;
    if (reads === READS.asciiText && (kind !== MESSAGE_KIND.text || !bytes.every(isPrintable))) {
      throw notSent('unsupported', `${name} is a project in blocks. Send it only printable ASCII text.`);
    }
    if (bytes.length > limitBytes && kind !== MESSAGE_KIND.enveloped) {
      throw notSent('too-large', `${name} takes messages of at most ${limitBytes} bytes. Send less at once.`);
    }
    if (this.isIdle) this.#waitingSinceMs = nowMs;
    this.#unsettled.add(outgoing);
    this.#outbox.push(outgoing);
    this.#report(outgoing, 'waiting', 0);
  }

  abort(outgoing: Outgoing, code: ErrorCode, text: string): void {
    if (this.#unsettled.has(outgoing)) this.#fail(outgoing, code, text, this.#outbox.withdraw(outgoing));
  }

  failAll(code: ErrorCode, text: string): void {
    const unsent = new Set(this.#outbox.withdrawAll());
    for (const outgoing of this.#unsettled) {
      this.#fail(outgoing, code, text, unsent.has(outgoing) ? 'not-sent' : 'unknown');
    }
  }

  /** What was under way cannot be sent again: the new pairing would not know it for a repeat. */
  handleNewPairing(nowMs: number): void {
    this.#outbox.restart();
    const text = `Contact with ${this.member.user.name} broke off while this was under way. It is restored: send again if a repeat would do no harm.`;
    for (const { parcel } of this.#sender.unconfirmedSpans) {
      for (const outgoing of parcel.outgoings) this.#fail(outgoing, 'interrupted', text, 'unknown');
    }
    this.#waitingSinceMs = nowMs;
    this.#startPairing();
  }

  handleReconnect(downtimeMs: number, nowMs: number): void {
    this.#waitingSinceMs = Math.min(nowMs, this.#givesUpAtMs(downtimeMs));
    this.#sender.retryOldest();
  }

  handleAck(ack: AckRecord, nowMs: number): void {
    const unsettledBefore = this.#unsettled.size;
    if (this.#sender.handleAck(ack, nowMs)) this.member.suspicion.handleAnswer(nowMs);
    if (this.#unsettled.size === unsettledBefore) return;
    this.#reporter.trace('handshake', `${this.member.user.name} acknowledged it, and the CRC matches`);
  }

  /** Returns whether it fitted. */
  acknowledge(draft: Draft): boolean {
    return draft.add([this.receiver.acknowledgement(this.member.alias)], this.member.identity.reads);
  }

  /** Returns whether it added anything. */
  fill(draft: Draft): boolean {
    const { retried, fresh } = this.#sender.fill(draft, this.member.alias);
    if (retried + fresh === 0) return false;
    this.member.suspicion.expectAnswer(draft.atMs);
    this.#reporter.stats.retries += retried;
    if (retried > 0)
      this.#reporter.trace('retry', `no acknowledgement from ${this.member.user.name}: sending again`);
    return true;
  }

  deadlineMs(slackMs: number, patienceMs: number): number {
    return Math.min(this.#sender.retryAtMs(slackMs), this.#givesUpAtMs(patienceMs));
  }

  /** Returns false when nothing has got through for so long that the pairing should be given up. */
  handleTime(nowMs: number, slackMs: number, patienceMs: number): boolean {
    if (nowMs >= this.#sender.retryAtMs(slackMs)) this.#sender.handleTimeout();
    return this.#sender.timeouts <= MAX_TIMEOUTS && nowMs < this.#givesUpAtMs(patienceMs);
  }

  #givesUpAtMs(patienceMs: number): number {
    return Math.max(this.#waitingSinceMs, this.#sender.progressAtMs) + patienceMs;
  }

  #startPairing(): void {
    const { mine, theirs, identity, roundTrip } = this.member;
    const seqno = firstSeqno(mine, theirs);
    this.receiver = new Receiver(seqno, this.#compressors);
    this.#sender = new Sender(seqno, this.#outbox, identity.reads, roundTrip, this.#onSpan);
  }

  readonly #onSpan: SpanListener = (span: Span, fate) => {
    const { parcel, start, end } = span;
    if (fate === 'sent' && start > 0) return;
    if (fate === 'confirmed') parcel.confirmedDigits = end;
    const share = parcel.confirmedDigits / parcel.digits.length;
    for (const outgoing of parcel.outgoings) {
      if (!this.#unsettled.has(outgoing)) continue;
      this.#report(outgoing, fate === 'confirmed' && share < 1 ? 'sent' : fate, share);
      if (share < 1) continue;
      this.#unsettled.delete(outgoing);
      this.#reporter.emit({ type: 'settled', outgoing });
    }
  };

  #report(outgoing: Outgoing, stage: Progress['stage'], share: number): void {
    const totalBytes = outgoing.message.bytes.length;
    const progress = { stage, confirmedBytes: Math.floor(share * totalBytes), totalBytes };
    this.#reporter.emit({ type: 'progress', outgoing, progress });
  }

  #fail(outgoing: Outgoing, code: ErrorCode, text: string, delivery: Delivery): void {
    if (!this.#unsettled.delete(outgoing)) return;
    this.#reporter.emit({ type: 'settled', outgoing, error: new CloudpostError(code, text, { delivery }) });
  }
}
