import type { LeaveReason } from '../events.ts';
import type { FrameBuilder } from '../frame-builder.ts';
import { MAX_CANDIDATES, MAX_USERS } from '../limits.ts';
import type { Context, Part } from '../part.ts';
import type { User } from '../user.ts';
import { capabilitiesOf } from '../wire/capabilities.ts';
import type { Frame } from '../wire/frame.ts';
import { Candidate, type Contact, Member } from './contact.ts';
import { Greeter } from './greeter.ts';
import { silenceLimitMs } from './heartbeat.ts';
import type { HelloRecord } from './records.ts';
import { type Greeting, PURPOSE } from './records.ts';
import { isLaterEpoch, type Self } from './self.ts';

/** An echo of our hello that comes later than this says nothing about the round trip. */
const SLOWEST_ECHO_MS = 15_000;

/** Who is here. A peer is listed when it echoes our epoch, and removed when it leaves or ignores our probes. */
export class Roster implements Part {
  readonly writes = 'control';
  readonly members = new Map<string, Member>();
  readonly self: Self;
  /** When any user last answered us. */
  answeredAtMs = -Infinity;
  readonly #context: Context;
  readonly #parts: readonly Part[];
  readonly #greeter: Greeter;
  readonly #byAlias = new Map<number, Contact>();

  /** `parts` are told of each pairing and removal, and are given the frames of listed users. */
  constructor(self: Self, context: Context, parts: readonly Part[]) {
    this.self = self;
    this.#context = context;
    this.#parts = parts;
    this.#greeter = new Greeter(self);
  }

  get isLeaving(): boolean {
    return this.#greeter.isLeaving;
  }

  /** To the nearest user. */
  get roundTripMs(): number {
    let shortestMs = this.members.size > 0 ? Infinity : 0;
    for (const { roundTrip } of this.members.values()) shortestMs = Math.min(shortestMs, roundTrip.ms);
    return shortestMs;
  }

  memberAt(alias: number): Member | undefined {
    const contact = this.#byAlias.get(alias);
    return contact instanceof Member ? contact : undefined;
  }

  /** For traces. */
  nameOf(alias: number): string {
    return this.memberAt(alias)?.user.name ?? `#${alias}`;
  }

  userAt(alias: number): User {
    const user = alias === this.self.alias ? this.self.identity : this.memberAt(alias)?.user;
    return { id: user?.id ?? `#${alias}`, name: user?.name ?? '?' };
  }

  handleFrame(frame: Frame, nowMs: number): void {
    const hello = frame.records.find((record) => record.type === 'hello');
    const isGoodbye = hello?.purpose === PURPOSE.goodbye;
    if (isGoodbye && !this.members.has(hello.id)) return;
    if (frame.seal && this.members.get(frame.seal.id)?.isOverdue(frame.seal.writtenAtMs, nowMs)) return;
    const contact = this.#identify(frame, hello, nowMs);
    if (!contact) return;
    for (const record of frame.records) {
      if (record.type !== 'greetings') continue;
      for (const greeting of record.greetings) {
        if (greeting.to === this.self.alias) this.#handleGreeting(frame.from, greeting, hello, nowMs);
        else if (greeting.asks) this.memberAt(greeting.to)?.suspicion.handleOverheardProbe(nowMs);
      }
    }
    if (contact instanceof Member) contact.suspicion.handleFrame(nowMs);
    else contact.handleFrame(nowMs);
    const member = this.memberAt(frame.from);
    if (!member) return;
    for (const part of this.#parts) part.handleRecords?.(frame.records, member, nowMs);
    // Last, because a goodbye carries the leaver's final acknowledgements.
    if (isGoodbye) this.remove(member, 'left');
  }

  /** A snapshot is about to arrive, so nothing that echoes an earlier epoch may list anyone. */
  handleConnect(downtimeMs: number, nowMs: number): void {
    for (const contact of this.#byAlias.values()) {
      if (contact instanceof Member) contact.suspicion.handleReconnect(downtimeMs, nowMs);
      else this.#forget(contact);
    }
    this.self.nextEpoch();
    this.self.announce(nowMs);
  }

  handleAnswer(member: Member, nowMs: number): void {
    this.answeredAtMs = nowMs;
    member.suspicion.handleAnswer();
  }

  handleLeave(): void {
    this.#greeter.leave(this.members.size === 0);
  }

  /** Checks that both sides still mean the same pairing. */
  verify(member: Member): void {
    this.#greeter.owe(member, true);
  }

  renew(member: Member, nowMs: number): void {
    member.mine = this.self.nextEpoch();
    member.suspicion.suspect('deaf', nowMs);
    this.#startPairing(member, 'new-pairing', nowMs);
  }

  remove(member: Member, reason: LeaveReason): void {
    this.#forget(member);
    this.members.delete(member.user.id);
    this.self.nextEpoch();
    this.#context.trace('roster', `${member.user.name} is gone (${reason})`);
    for (const part of this.#parts) part.handleRemoval?.(member, reason);
    this.#context.emit({ type: 'leave', user: member.user, reason });
  }

  deadlineMs(): number {
    const limitMs = silenceLimitMs(this.members.size);
    let deadlineMs = Infinity;
    for (const contact of this.#byAlias.values()) {
      if (this.#greeter.isAsking(contact)) continue;
      const dueMs =
        contact instanceof Member
          ? contact.suspicion.deadlineMs(limitMs, this.#context.link.intervalMs)
          : contact.deadlineMs();
      if (dueMs < deadlineMs) deadlineMs = dueMs;
    }
    return deadlineMs;
  }

  handleTime(nowMs: number): void {
    const limitMs = silenceLimitMs(this.members.size);
    for (const contact of this.#byAlias.values()) {
      const isMember = contact instanceof Member;
      const step = isMember
        ? contact.suspicion.poll(nowMs, limitMs, this.#context.link.intervalMs)
        : contact.poll(nowMs);
      if (step === 'probe') this.#greeter.owe(contact, true);
      else if (step === 'remove' && isMember) this.remove(contact, 'unresponsive');
      else if (step === 'remove') this.#forget(contact);
    }
  }

  writeAtMs(): number {
    return this.#greeter.writeAtMs();
  }

  fill(frame: FrameBuilder): void {
    // A hidden tab sees one frame a second, so an urgent probe rides in every frame that we write.
    for (const member of this.members.values()) {
      if (member.suspicion.isAlarmed) this.#greeter.owe(member, true);
    }
    for (const contact of this.#greeter.fill(frame)) {
      if (contact instanceof Candidate)
        contact.handleGreetingWritten(frame.atMs, 2 * this.#context.link.intervalMs);
      else if (contact.suspicion.handleOwnProbe(frame.atMs)) {
        this.#context.trace('probe', `asking whether ${contact.user.name} is still there`);
      }
    }
  }

  fillSpareRoom(frame: FrameBuilder): void {
    this.#greeter.sign(frame);
  }

  #identify(
    { from, seal, records }: Frame,
    hello: HelloRecord | undefined,
    nowMs: number,
  ): Contact | undefined {
    if (hello?.id === this.self.identity.id) return undefined;
    const id = seal?.id ?? hello?.id;
    if (from === this.self.alias) {
      this.#handleOwnAlias(id !== undefined, nowMs);
      if (from === this.self.alias) return undefined;
    }
    const occupant = this.#byAlias.get(from);
    if (occupant instanceof Member && id !== undefined && id !== occupant.user.id) {
      // Two peers use one alias. If both are alive they will move; if ours is dead, it must make way.
      occupant.suspicion.suspect('deaf', nowMs);
      return undefined;
    }
    const member = hello && this.members.get(hello.id);
    if (member) return this.#follow(member, from, hello.epoch);
    const contact = occupant ?? this.#addCandidate(from, nowMs);
    if (hello && contact instanceof Candidate) {
      if (contact.id !== hello.id) contact.echo = hello.epoch;
      contact.id = hello.id;
      contact.capabilities = capabilitiesOf(
        hello,
        records.find((record) => record.type === 'capabilities'),
      );
    }
    return contact;
  }

  /** Without an id, the frame may be one of our own from a snapshot. A hello will make any twin speak up. */
  #handleOwnAlias(isAnotherPeer: boolean, nowMs: number): void {
    if (isAnotherPeer) {
      this.self.redrawAlias((alias) => this.#byAlias.has(alias), nowMs);
      this.#context.trace('roster', 'another peer has our alias: drawing a new one');
    } else if (this.self.helloDueAtMs === Infinity) {
      this.self.announce(nowMs, []);
    }
  }

  #follow(member: Member, alias: number, helloEpoch: number): Member | undefined {
    if (isLaterEpoch(member.helloEpoch, helloEpoch)) return member.alias === alias ? member : undefined;
    member.helloEpoch = helloEpoch;
    if (member.alias !== alias) {
      const candidate = this.#byAlias.get(alias);
      if (candidate) this.#forget(candidate);
      this.#byAlias.delete(member.alias);
      member.alias = alias;
      this.#byAlias.set(alias, member);
    }
    return member;
  }

  #addCandidate(alias: number, nowMs: number): Candidate {
    if (this.#byAlias.size - this.members.size >= MAX_CANDIDATES) {
      this.#forget([...this.#byAlias.values()].find((contact) => contact instanceof Candidate) as Candidate);
    }
    const candidate = new Candidate(alias, this.self.epoch, nowMs);
    this.#byAlias.set(alias, candidate);
    return candidate;
  }

  #handleGreeting(from: number, greeting: Greeting, hello: HelloRecord | undefined, nowMs: number): void {
    let contact = this.#byAlias.get(from) as Contact;
    if (!hello || (contact instanceof Member && isLaterEpoch(contact.theirs, greeting.mine))) return;
    contact.echo = greeting.mine;
    if (greeting.yours !== contact.mine) {
      this.#greeter.owe(contact, true);
      // It may list us on our reply, and then its answer is our only word of the new pairing.
      if (contact instanceof Member) contact.suspicion.suspect('deaf', nowMs);
      return;
    }
    if (contact instanceof Candidate) {
      if (this.members.size >= MAX_USERS) return;
      contact = this.#list(contact, hello, greeting, nowMs);
    } else if (greeting.mine !== contact.theirs) {
      contact.theirs = greeting.mine;
      this.#context.trace('roster', `${contact.user.name} had lost us: starting a new pairing`);
      this.#startPairing(contact, 'new-pairing', nowMs);
    }
    if (greeting.asks) {
      this.#greeter.owe(contact, false);
      contact.suspicion.handleQuestion(nowMs);
    } else {
      this.handleAnswer(contact, nowMs);
    }
  }

  #list(candidate: Candidate, hello: HelloRecord, greeting: Greeting, nowMs: number): Member {
    const { id, name } = hello;
    const member = new Member(candidate, hello, greeting.mine, nowMs);
    // A greeting that asks may have crossed ours, and be an echo of our hello.
    const sinceHelloMs = nowMs - this.self.announcedAtMs;
    const sinceGreetingMs = nowMs - (candidate.firstGreetedAtMs ?? nowMs);
    member.roundTrip.guess(greeting.asks && sinceHelloMs < SLOWEST_ECHO_MS ? sinceHelloMs : sinceGreetingMs);
    // A namesake is often the same person, back after a crash.
    for (const other of this.members.values()) {
      if (other.user.name.toLowerCase() === name.toLowerCase()) other.suspicion.suspect('silent', nowMs);
    }
    this.#forget(candidate);
    this.#byAlias.set(member.alias, member);
    this.members.set(id, member);
    this.#context.trace('roster', `${name} is here`);
    this.#startPairing(member, 'join', nowMs);
    return member;
  }

  #startPairing(member: Member, type: 'join' | 'new-pairing', nowMs: number): void {
    for (const part of this.#parts) part.handlePairing?.(member, nowMs);
    this.#context.emit({ type, user: member.user });
  }

  #forget(contact: Contact): void {
    this.#byAlias.delete(contact.alias);
    this.#greeter.forget(contact);
  }
}
