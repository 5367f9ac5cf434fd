import type { Draft, Source } from '../draft.ts';
import type { LeaveReason, Tracer } from '../events.ts';
import { MAX_CANDIDATES, MAX_USERS } from '../limits.ts';
import type { Frame } from '../wire/frame.ts';
import type { Greeting, HelloRecord } from '../wire/records.ts';
import { Candidate, type Contact, Member } from './contact.ts';
import { Greeter } from './greeter.ts';
import { isLaterEpoch, type Self } from './self.ts';

/** An echo of our hello that comes later than this says nothing about the round trip. */
const SLOWEST_ECHO_MS = 15_000;

export interface RosterListener {
  onPairing(member: Member, isNew: boolean, nowMs: number): void;
  onRemoval(member: Member, reason: LeaveReason): void;
}

/** Who is here. A peer is listed when it echoes our epoch, and removed when it leaves or ignores our probes. */
export class Roster implements Source {
  readonly members = new Map<string, Member>();
  readonly greeter: Greeter;
  /** How long a peer may have to wait for its turn to write. */
  slackMs = 0;
  readonly #self: Self;
  readonly #listener: RosterListener;
  readonly #trace: Tracer;
  readonly #byAlias = new Map<number, Contact>();

  constructor(self: Self, listener: RosterListener, trace: Tracer) {
    this.#self = self;
    this.#listener = listener;
    this.#trace = trace;
    this.greeter = new Greeter(self);
  }

  memberAt(alias: number): Member | undefined {
    const contact = this.#byAlias.get(alias);
    return contact instanceof Member ? contact : undefined;
  }

  /** Returns the frame's sender, if it is listed. */
  handleFrame(frame: Frame, hello: HelloRecord | undefined, nowMs: number): Member | undefined {
    if (frame.seal && this.members.get(frame.seal.id)?.isOverdue(frame.seal.writtenAtMs, nowMs))
      return undefined;
    const contact = this.#identify(frame, hello, nowMs);
    if (!contact) return undefined;
    for (const record of frame.records) {
      if (record.type !== 'greetings') continue;
      for (const greeting of record.greetings) {
        if (greeting.to === this.#self.alias) this.#handleGreeting(frame.from, greeting, hello, nowMs);
        else if (greeting.asks) this.memberAt(greeting.to)?.suspicion.handleOverheardProbe(nowMs);
      }
    }
    if (contact instanceof Member) contact.suspicion.handleFrame(nowMs);
    else contact.handleFrame(nowMs);
    return this.memberAt(frame.from);
  }

  /** A snapshot is about to arrive, so nothing that echoes an earlier epoch may list anyone. */
  handleConnect(downtimeMs: number, nowMs: number): void {
    for (const contact of this.#byAlias.values()) {
      if (contact instanceof Member) contact.suspicion.handleReconnect(downtimeMs, nowMs);
      else this.#forget(contact);
    }
    this.#self.nextEpoch();
    this.#self.announce(nowMs);
  }

  verify(member: Member): void {
    this.greeter.owe(member, true);
  }

  renew(member: Member, nowMs: number): void {
    member.mine = this.#self.nextEpoch();
    member.suspicion.suspect('deaf', nowMs);
    this.#listener.onPairing(member, false, nowMs);
  }

  remove(member: Member, reason: LeaveReason): void {
    this.#forget(member);
    this.members.delete(member.user.id);
    this.#self.nextEpoch();
    this.#trace('roster', `${member.user.name} is gone (${reason})`);
    this.#listener.onRemoval(member, reason);
  }

  deadlineMs(silenceLimitMs: number): number {
    let deadlineMs = Infinity;
    for (const contact of this.#byAlias.values()) {
      if (this.greeter.isAsking(contact)) continue;
      const dueMs =
        contact instanceof Member
          ? contact.suspicion.deadlineMs(silenceLimitMs, this.slackMs)
          : contact.deadlineMs();
      if (dueMs < deadlineMs) deadlineMs = dueMs;
    }
    return deadlineMs;
  }

  handleTime(nowMs: number, silenceLimitMs: number): void {
    for (const contact of this.#byAlias.values()) {
      const isMember = contact instanceof Member;
      const step = isMember
        ? contact.suspicion.poll(nowMs, silenceLimitMs, this.slackMs)
        : contact.poll(nowMs);
      if (step === 'probe') this.greeter.owe(contact, true);
      else if (step === 'remove' && isMember) this.remove(contact, 'unresponsive');
      else if (step === 'remove') this.#forget(contact);
    }
  }

  wantsWrite(nowMs: number): boolean {
    return this.greeter.wantsWrite(nowMs);
  }

  fill(draft: Draft): void {
    // A hidden tab sees one frame a second, so an urgent probe rides in every frame that we write.
    for (const member of this.members.values()) {
      if (member.suspicion.isAlarmed) this.greeter.owe(member, true);
    }
    for (const contact of this.greeter.fill(draft)) {
      if (contact instanceof Candidate) contact.handleGreetingWritten(draft.atMs, 2 * this.slackMs);
      else if (contact.suspicion.handleOwnProbe(draft.atMs)) {
        this.#trace('probe', `asking whether ${contact.user.name} is still there`);
      }
    }
  }

  fillSpareRoom(draft: Draft): void {
    this.greeter.sign(draft);
  }

  #identify({ from, seal }: Frame, hello: HelloRecord | undefined, nowMs: number): Contact | undefined {
    if (hello?.id === this.#self.identity.id) return undefined;
    const id = seal?.id ?? hello?.id;
    if (from === this.#self.alias) {
      this.#handleOwnAlias(id !== undefined, nowMs);
      if (from === this.#self.alias) return undefined;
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
    if (hello && contact instanceof Candidate && contact.identity?.id !== hello.id) {
      contact.identity = hello;
      contact.echo = hello.epoch;
    }
    return contact;
  }

  /** Without an id, the frame may be one of our own from a snapshot. A hello will make any twin speak up. */
  #handleOwnAlias(isAnotherPeer: boolean, nowMs: number): void {
    if (isAnotherPeer) {
      this.#self.redrawAlias((alias) => this.#byAlias.has(alias), nowMs);
      this.#trace('roster', 'another peer has our alias: drawing a new one');
    } else if (this.#self.helloDueAtMs === Infinity) {
      this.#self.announce(nowMs, []);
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
    const candidate = new Candidate(alias, this.#self.epoch, nowMs);
    this.#byAlias.set(alias, candidate);
    return candidate;
  }

  #handleGreeting(from: number, greeting: Greeting, hello: HelloRecord | undefined, nowMs: number): void {
    let contact = this.#byAlias.get(from) as Contact;
    if (!hello || (contact instanceof Member && isLaterEpoch(contact.theirs, greeting.mine))) return;
    contact.echo = greeting.mine;
    if (greeting.yours !== contact.mine) {
      this.greeter.owe(contact, true);
      // It may list us on our reply, and then its answer is our only word of the new pairing.
      if (contact instanceof Member) contact.suspicion.suspect('deaf', nowMs);
      return;
    }
    if (contact instanceof Candidate) {
      if (this.members.size >= MAX_USERS) return;
      contact = this.#list(contact, hello, greeting, nowMs);
    } else if (greeting.mine !== contact.theirs) {
      contact.theirs = greeting.mine;
      this.#trace('roster', `${contact.user.name} had lost us: starting a new pairing`);
      this.#listener.onPairing(contact, false, nowMs);
    }
    if (greeting.asks) {
      this.greeter.owe(contact, false);
      contact.suspicion.handleQuestion(nowMs);
    } else {
      contact.suspicion.handleAnswer(nowMs);
    }
  }

  #list(candidate: Candidate, hello: HelloRecord, greeting: Greeting, nowMs: number): Member {
    const { id, name } = hello;
    const member = new Member(candidate, hello, greeting.mine, nowMs);
    // A greeting that asks may have crossed ours, and be an echo of our hello.
    const sinceHelloMs = nowMs - this.#self.announcedAtMs;
    const sinceGreetingMs = nowMs - (candidate.firstGreetedAtMs ?? nowMs);
    member.roundTrip.guess(greeting.asks && sinceHelloMs < SLOWEST_ECHO_MS ? sinceHelloMs : sinceGreetingMs);
    // A namesake is often the same person, back after a crash.
    for (const other of this.members.values()) {
      if (other.user.name.toLowerCase() === name.toLowerCase()) other.suspicion.suspect('silent', nowMs);
    }
    this.#forget(candidate);
    this.#byAlias.set(member.alias, member);
    this.members.set(id, member);
    this.#trace('roster', `${name} is here`);
    this.#listener.onPairing(member, true, nowMs);
    return member;
  }

  #forget(contact: Contact): void {
    this.#byAlias.delete(contact.alias);
    this.greeter.forget(contact);
  }
}
