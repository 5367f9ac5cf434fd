import { LONG_FRAME_DIGITS, PROFILES, SLOWEST_DIGITS_PER_MS } from '../limits.ts';
import type { Context, Part } from '../part.ts';
import type { Member } from './contact.ts';
import { Greeter } from './greeter.ts';

const transitMs = (digits: number): number => digits / SLOWEST_DIGITS_PER_MS;

const LONGEST_TRANSIT_MS = transitMs(PROFILES.turbowarp.valueDigits);
/** Enough for a mebibyte. */
const LONGEST_QUEUE_MS = 130_000;
/** A shorter queue makes nobody look dead. */
const HARMLESS_QUEUE_MS = 1000;
/** Probes that count take about this long to have any effect. */
const ALARM_MS = 2000;
/** An answer shows for this long that we are not behind, and a frame that its writer is still there. */
const FRESH_MS = 1500;
/** How often we check that we are keeping up. It must show before others have given up probing us. */
const CHECK_MS = { least: 4000, perUser: 200 };

/**
 * Everyone downloads every long frame, so on a slow link probes and their answers may wait in a queue for a minute.
 * This says whose unanswered probes prove nothing for now.
 */
export class Queues implements Part {
  readonly #context: Context;
  /** When the slowest link would have passed all the long frames so far. */
  #clearAtMs = -Infinity;
  #incomingUntilMs = -Infinity;
  #outgoingUntilMs = -Infinity;
  #checkedAtMs = -Infinity;
  #isExcusing = false;
  /** The long frames that we have read with no long silence between them. */
  #run = { digits: 0, endsAtMs: -Infinity };

  constructor(context: Context) {
    this.#context = context;
  }

  /** How long a frame that we read now could have waited behind others. */
  longestWaitMs(nowMs: number): number {
    return nowMs < this.#run.endsAtMs ? Math.min(transitMs(this.#run.digits), LONGEST_QUEUE_MS) : 0;
  }

  handleWrite(digits: number, nowMs: number): void {
    if (digits >= LONG_FRAME_DIGITS) this.#add(digits, nowMs);
  }

  handleRead(digits: number, from: number, nowMs: number): void {
    if (digits < LONG_FRAME_DIGITS) return;
    this.#add(digits, nowMs);
    const earlierDigits = nowMs < this.#run.endsAtMs ? this.#run.digits : 0;
    this.#run = { digits: earlierDigits + digits, endsAtMs: nowMs + LONGEST_TRANSIT_MS };
    if (this.#clearAtMs < nowMs + HARMLESS_QUEUE_MS) return;
    const { roster } = this.#context;
    this.#incomingUntilMs = nowMs + LONGEST_TRANSIT_MS;
    const writer = roster.memberAt(from);
    const pauseMs = Math.max(CHECK_MS.least, CHECK_MS.perUser * roster.members.size);
    if (!writer || nowMs < Math.max(this.#checkedAtMs, roster.answeredAtMs) + pauseMs) return;
    // If we are behind, the probes that follow tell everyone that we are alive.
    this.#checkedAtMs = nowMs;
    this.#context.part(Greeter).owe(writer, true);
    writer.suspicion.expectAnswer(nowMs);
  }

  /** A long frame of ours is late, and all that we write waits behind it. */
  handleLateFrame(digits: number, nowMs: number): void {
    this.#outgoingUntilMs = Math.max(this.#outgoingUntilMs, nowMs + transitMs(digits) - ALARM_MS);
  }

  handleTime(nowMs: number): void {
    const { answeredAtMs, members } = this.#context.roster;
    const mayBeBehind = nowMs < this.#incomingUntilMs && nowMs > answeredAtMs + FRESH_MS;
    const excusesAll = mayBeBehind || nowMs < this.#outgoingUntilMs;
    const excusesAudible = nowMs < this.#clearAtMs;
    if (!excusesAll && !excusesAudible && !this.#isExcusing) return;
    this.#isExcusing = excusesAll || excusesAudible;
    for (const { suspicion } of members.values())
      suspicion.isExcused = excusesAll || (excusesAudible && nowMs < suspicion.heardAtMs + FRESH_MS);
  }

  handleAway({ suspicion }: Member): void {
    suspicion.isExcused = false;
  }

  #add(digits: number, nowMs: number): void {
    this.#clearAtMs = Math.min(
      Math.max(this.#clearAtMs, nowMs) + transitMs(digits),
      nowMs + LONGEST_QUEUE_MS,
    );
  }
}
