import type { FrameBuilder } from '../frame-builder.ts';
import type { Context, Part } from '../part.ts';
import type { Member } from '../roster/contact.ts';
import type { LossLevel } from '../roster/loss-history.ts';
import type { DataRecord } from './records.ts';

/** At 20% loss, a segment and all of these are lost once in 600 times. */
const MAX_COPIES = 3;
/** How many of a segment's copies are worth a write of their own. */
const EXTRA_WRITES: Record<LossLevel, number> = { none: 0, light: 1, heavy: MAX_COPIES };
/** Where frames may be long, spare room is not free: everyone has to download it. */
const MAX_COPIED_DIGITS = 1000;
/** With this many others writing, a project in blocks would miss frames because of ours. */
const CROWD_WRITERS = 8;
const RECENT_MS = 1000;

/** A segment that has been written, as its sender knows it. */
export interface Original extends Omit<DataRecord, 'type' | 'to'> {
  readonly state: 'in-flight' | 'lost' | 'held';
  readonly sentAtMs: number;
  /** Its sender goes on as soon as it is answered, so a write spent on a copy would hold up the next message. */
  readonly isInRun: boolean;
  copies: number;
}

/** Repeats unconfirmed segments without waiting for a timeout: in spare room always, and in idle writes under loss. */
export class Copies implements Part {
  readonly writes = 'data';
  readonly #context: Context;
  /** Oldest first. Each leaves within a few frames, or once it is acknowledged. */
  readonly #recipients = new Map<Original, Member>();
  #isCrowded = false;
  #isOurLinkLossy = false;

  constructor(context: Context) {
    this.#context = context;
  }

  add(segment: Original, recipient: Member): void {
    if (segment.digits.length <= MAX_COPIED_DIGITS) this.#recipients.set(segment, recipient);
  }

  handleAway(member: Member): void {
    this.handleRemoval(member);
  }

  handlePairing(member: Member): void {
    this.handleRemoval(member);
  }

  handleRemoval(member: Member): void {
    for (const [segment, recipient] of this.#recipients)
      if (recipient === member) this.#recipients.delete(segment);
  }

  writeAtMs(): number {
    if (this.#isCrowded) return Infinity;
    for (const [segment, { loss }] of this.#recipients) {
      const level = this.#isOurLinkLossy && loss.isYoung ? 'heavy' : loss.level;
      if (segment.state === 'in-flight' && !segment.isInRun && segment.copies < EXTRA_WRITES[level])
        return -Infinity;
    }
    return Infinity;
  }

  fillIdleWrite(frame: FrameBuilder): void {
    if (this.writeAtMs() < Infinity) this.fillSpareRoom(frame);
  }

  fillSpareRoom(frame: FrameBuilder): void {
    if (this.#recipients.size === 0) return;
    const { hasOneRecipient } = this.#context.link;
    const written = frame.records.filter((record) => record.type === 'data');
    const endDigits = frame.digits.length + MAX_COPIED_DIGITS;
    for (const [segment, { alias: to, capabilities }] of this.#recipients) {
      const { seqno, starts, digits, state } = segment;
      if (written.some((record) => record.to === to && record.seqno === seqno)) continue;
      const isAllowed =
        state === 'in-flight' &&
        frame.digits.length + digits.length <= endDigits &&
        (!hasOneRecipient || written[0]?.to === to);
      if (isAllowed && frame.add([{ type: 'data', to, seqno, starts, digits }], capabilities)) {
        written.push({ type: 'data', to, seqno, starts, digits });
        segment.copies++;
      }
      // What even an empty frame will not take must not ask for another.
      const isRefused = frame.digits === '';
      if (state !== 'in-flight' || segment.copies >= MAX_COPIES || isRefused)
        this.#recipients.delete(segment);
    }
    this.#survey(frame.atMs);
  }

  #survey(nowMs: number): void {
    let writers = 0;
    let lossy = 0;
    for (const member of this.#context.roster.members.values()) {
      if (nowMs - member.suspicion.heardAtMs < RECENT_MS) writers++;
      if (member.loss.level !== 'none') lossy++;
    }
    this.#isCrowded = writers >= CROWD_WRITERS;
    // Loss with two users is likelier ours than theirs.
    this.#isOurLinkLossy = lossy >= 2;
  }
}
