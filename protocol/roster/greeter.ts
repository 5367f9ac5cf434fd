import { type FrameBuilder, type Reader, weakestOf } from '../frame-builder.ts';
import { BASE_LANES } from '../limits.ts';
import type { Context, Part } from '../part.ts';
import { Repeats } from '../repeats.ts';
import { BASIC } from '../wire/capabilities.ts';
import { bodyRoom } from '../wire/fields.ts';
import { Candidate, type Contact, Member } from './contact.ts';
import { silenceLimitMs } from './heartbeat.ts';
import { GREETING_DIGITS, PURPOSE } from './records.ts';
import type { Roster } from './roster.ts';

/** Said more than once, since nobody answers it. */
export const GOODBYES = 3;

/** A hello rides in spare room this often, so that a watcher can put names to aliases. */
const SIGNATURE_MS = 10_000;

const STRANGER: Reader = { longFrames: true, lanes: BASE_LANES };

/** Writes our hellos, greetings and goodbyes, and gives up on those who ignore our probes. */
export class Greeter implements Part {
  readonly writes = 'control';
  readonly #context: Context;
  readonly #roster: Roster;
  /** In order of waiting. The value is whether the greeting asks for an answer. */
  readonly #owed = new Map<Contact, boolean>();
  readonly #unanswered = new WeakSet<Contact>();
  readonly #repeats = new Repeats<Contact>();
  #goodbyesLeft: number | undefined;
  #signedAtMs = -Infinity;
  #greetingFrames = 0;

  constructor(context: Context) {
    this.#context = context;
    this.#roster = context.roster;
  }

  get isLeaving(): boolean {
    return this.#goodbyesLeft !== undefined;
  }

  owe(contact: Contact, asks: boolean): void {
    this.#owed.set(contact, asks || (this.#owed.get(contact) ?? false));
  }

  /** A probe is no answer. Two who doubt each other would otherwise only probe, until both had given up. */
  answer(member: Member): void {
    this.owe(member, false);
    if (member.suspicion.isAlarmed) this.#unanswered.add(member);
  }

  handleLeave(): void {
    this.#goodbyesLeft ??= this.#roster.members.size + this.#roster.away.size === 0 ? 1 : GOODBYES;
  }

  /** A snapshot is about to arrive, so nothing that echoes an earlier epoch may list anyone. */
  handleConnect(downtimeMs: number, nowMs: number): void {
    const { self, byAlias } = this.#roster;
    for (const contact of byAlias.values()) {
      if (contact instanceof Member) contact.suspicion.handleReconnect(downtimeMs, nowMs);
      else byAlias.delete(contact.alias);
    }
    self.nextEpoch();
    self.announce(nowMs);
  }

  deadlineMs(): number {
    const limitMs = silenceLimitMs(this.#roster.members.size);
    const slackMs = this.#context.link.intervalMs;
    let deadlineMs = Infinity;
    for (const contact of this.#roster.byAlias.values()) {
      const dueMs = contact.deadlineMs(limitMs, slackMs);
      if (dueMs < deadlineMs && !this.#owed.get(contact)) deadlineMs = dueMs;
    }
    return deadlineMs;
  }

  handleTime(nowMs: number): void {
    const roster = this.#roster;
    const limitMs = silenceLimitMs(roster.members.size);
    for (const contact of roster.byAlias.values()) {
      const step = contact.poll(nowMs, limitMs, this.#context.link.intervalMs);
      if (step === 'probe') this.owe(contact, true);
      else if (step && contact instanceof Member) roster.drop(contact, 'unresponsive', nowMs);
      else if (step) roster.byAlias.delete(contact.alias);
    }
    for (const contact of this.#owed.keys()) if (!this.#isKnown(contact)) this.#owed.delete(contact);
  }

  writeAtMs(): number {
    if (this.#goodbyesLeft !== undefined) return this.#goodbyesLeft > 0 ? -Infinity : Infinity;
    return this.#owed.size > 0 ? -Infinity : this.#roster.self.helloDueAtMs;
  }

  fill(frame: FrameBuilder): void {
    const { self, members } = this.#roster;
    if (this.#goodbyesLeft !== undefined) {
      if (this.#goodbyesLeft > 0 && frame.add([self.hello(PURPOSE.goodbye)], BASIC)) this.#goodbyesLeft--;
      return;
    }
    // A hidden tab sees one frame a second, so an urgent probe rides in every frame that we write.
    for (const member of members.values()) if (member.suspicion.isAlarmed) this.owe(member, true);
    if (frame.atMs >= this.writeAtMs()) this.#greet(frame);
  }

  fillSpareRoom(frame: FrameBuilder): void {
    const isSigned = frame.records.some(({ type }) => type === 'hello');
    const { self } = this.#roster;
    const isDue = self.readsFewLanes || frame.atMs >= this.#signedAtMs + SIGNATURE_MS;
    if (isSigned || (isDue && frame.add(self.signature()))) this.#signedAtMs = frame.atMs;
  }

  /** Greetings always travel with a hello, which signs them. */
  #greet(frame: FrameBuilder): void {
    const { self } = this.#roster;
    const introduction = self.introduction();
    const usedDigits = frame.lengthOf(introduction);
    const greeted: Contact[] = [];
    // A hello that is due is for strangers too, who may read only the first eight lanes.
    const isForStrangers = frame.atMs >= self.helloDueAtMs && frame.reaches(STRANGER);
    // A server may be dropping long values, whatever our profile says.
    const isKeptShort = !this.#context.room.hasHeldLongValue && ++this.#greetingFrames % 2 === 0;
    let reader = isForStrangers ? STRANGER : undefined;
    for (const contact of new Set([...this.#owed.keys(), ...this.#repeats.take()])) {
      const { capabilities = STRANGER } = contact;
      if (!this.#isKnown(contact) || !frame.reaches(capabilities)) continue;
      const weakest = weakestOf([capabilities, reader ?? capabilities]);
      weakest.longFrames &&= !isKeptShort;
      if ((greeted.length + 1) * GREETING_DIGITS > bodyRoom(frame.room(weakest) - usedDigits)) break;
      greeted.push(contact);
      reader = weakest;
    }
    if (greeted.length === 0 && (this.#owed.size > 0 || !isForStrangers)) {
      frame.overflowed = true;
      return;
    }
    for (const contact of greeted) if (this.#unanswered.delete(contact)) this.#owed.set(contact, false);
    const greetings = greeted.map((contact) =>
      contact.greeting(this.#owed.get(contact) ?? false, frame.atMs),
    );
    if (
      !frame.add(
        greeted.length > 0 ? [...introduction, { type: 'greetings', greetings }] : introduction,
        reader,
      )
    )
      return;
    if (isForStrangers) self.handleHelloWritten(frame.atMs);
    for (const contact of greeted) {
      if (this.#owed.get(contact)) this.#handleAsked(contact, frame.atMs);
      if (this.#owed.delete(contact)) this.#repeats.add(contact);
    }
  }

  #handleAsked(contact: Contact, nowMs: number): void {
    const { link, trace } = this.#context;
    contact.firstGreetedAtMs ??= nowMs;
    if (contact instanceof Candidate) contact.handleGreetingWritten(nowMs, 2 * link.intervalMs);
    else if (contact.isAway || contact.suspicion.handleOwnProbe(nowMs)) {
      trace('probe', `asking whether ${contact.user.name} is still there`);
    }
  }

  #isKnown(contact: Contact): boolean {
    return this.#roster.byAlias.get(contact.alias) === contact;
  }
}
