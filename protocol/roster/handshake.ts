import { MAX_CANDIDATES } from '../limits.ts';
import type { Context, Part } from '../part.ts';
import { capabilitiesOf } from '../wire/capabilities.ts';
import type { Frame } from '../wire/frame.ts';
import { type Absence, Candidate, type Contact, Member } from './contact.ts';
import { Greeter } from './greeter.ts';
import { Queues } from './queues.ts';
import { type Greeting, type HelloRecord, PURPOSE } from './records.ts';
import type { Roster } from './roster.ts';
import { isLaterEpoch } from './self.ts';

/** An echo of our hello that comes later than this says nothing about the round trip. */
const SLOWEST_ECHO_MS = 15_000;
const DOUBTFUL_GUESS_MS = 400;
/** A longer guess slows our probes, so that a dead user stays listed. */
const HARMFUL_GUESS_MS = 2000;

/** Finds who wrote each frame, and acts on its hello and greetings. Only a listed user's frame goes further. */
export class Handshake {
  readonly #context: Context;
  readonly #roster: Roster;
  readonly #greeter: Greeter;
  readonly #parts: readonly Part[];

  constructor(context: Context, parts: readonly Part[]) {
    this.#context = context;
    this.#roster = context.roster;
    this.#greeter = context.part(Greeter);
    this.#parts = parts;
  }

  handleFrame(frame: Frame, nowMs: number): void {
    const roster = this.#roster;
    const { from, records, seal } = frame;
    const hello = records.find((record) => record.type === 'hello');
    const leaver = hello?.purpose === PURPOSE.goodbye ? roster.find(hello.id) : undefined;
    if (hello?.purpose === PURPOSE.goodbye && !leaver) return;
    const queuedMs = this.#context.part(Queues).longestWaitMs(nowMs);
    if (seal && roster.members.get(seal.id)?.isOverdue(seal.writtenAtMs, queuedMs, nowMs)) return;
    const contact = this.#identify(frame, hello, nowMs);
    if (!contact) return;
    for (const record of records) {
      if (record.type !== 'greetings') continue;
      for (const greeting of record.greetings) {
        if (greeting.to !== roster.self.alias)
          roster.byAlias.get(greeting.to)?.handleOverheard(greeting, nowMs);
        else if (hello) this.#handleGreeting(roster.byAlias.get(from) as Contact, greeting, hello, nowMs);
      }
    }
    contact.handleFrame(nowMs);
    const member = roster.memberAt(from);
    if (member) for (const part of this.#parts) part.handleRecords?.(records, member, nowMs);
    // Last, because a goodbye carries the leaver's final acknowledgements.
    if (leaver) roster.remove(leaver, 'left');
  }

  #identify(frame: Frame, hello: HelloRecord | undefined, nowMs: number): Contact | undefined {
    const { self, byAlias } = this.#roster;
    const { from, seal, records } = frame;
    if (hello?.id === self.identity.id) return undefined;
    const id = seal?.id ?? hello?.id;
    if (from === self.alias) {
      this.#handleOwnAlias(id !== undefined, nowMs);
      if (from === self.alias) return undefined;
    }
    const occupant = byAlias.get(from);
    if (occupant instanceof Member && id !== undefined && id !== occupant.user.id) {
      // Two peers use one alias. If both are alive they will move; if ours is dead, it must make way.
      occupant.suspicion.suspect('deaf', nowMs);
      if (!occupant.isAway) return undefined;
      byAlias.delete(from);
    }
    const member = id === undefined ? undefined : this.#roster.find(id);
    if (member && hello) return this.#follow(member, from, hello.epoch);
    const contact = byAlias.get(from) ?? this.#addCandidate(from, nowMs);
    if (hello && contact instanceof Candidate) {
      const isNew = contact.id !== hello.id;
      if (isNew) contact.echo = hello.epoch;
      contact.id = hello.id;
      contact.resumeTag = records.find((record) => record.type === 'resume')?.tag;
      const announced = records.find((record) => record.type === 'capabilities');
      if (isNew || announced) contact.capabilities = capabilitiesOf(hello, announced);
    }
    return contact;
  }

  /** Without an id, the frame may be one of our own from a snapshot. A hello will make any twin speak up. */
  #handleOwnAlias(isAnotherPeer: boolean, nowMs: number): void {
    const { self, byAlias } = this.#roster;
    if (isAnotherPeer) {
      self.redrawAlias((alias) => byAlias.has(alias), nowMs);
      this.#context.trace('roster', 'another peer has our alias: drawing a new one');
    } else if (self.helloDueAtMs === Infinity) {
      self.announce(nowMs, []);
    }
  }

  #follow(member: Member, alias: number, helloEpoch: number): Member | undefined {
    const { byAlias } = this.#roster;
    if (isLaterEpoch(member.helloEpoch, helloEpoch))
      return byAlias.get(alias) === member ? member : undefined;
    member.helloEpoch = helloEpoch;
    if (member.alias !== alias && byAlias.get(member.alias) === member) byAlias.delete(member.alias);
    member.alias = alias;
    byAlias.set(alias, member);
    return member;
  }

  #addCandidate(alias: number, nowMs: number): Candidate {
    const { self, byAlias } = this.#roster;
    const candidates = [...byAlias.values()].filter((contact) => contact instanceof Candidate);
    if (candidates[0] && candidates.length >= MAX_CANDIDATES) byAlias.delete(candidates[0].alias);
    const candidate = new Candidate(alias, self.epoch, nowMs);
    byAlias.set(alias, candidate);
    return candidate;
  }

  #handleGreeting(contact: Contact, greeting: Greeting, hello: HelloRecord, nowMs: number): void {
    if (contact instanceof Member && isLaterEpoch(contact.theirs, greeting.mine)) return;
    contact.echo = greeting.mine;
    if (contact instanceof Member && contact.absence) {
      this.#handleAbsentGreeting(contact, contact.absence, greeting, nowMs);
    } else if (greeting.isChallenge || greeting.yours !== contact.mine) {
      this.#greeter.owe(contact, true);
      if (contact instanceof Candidate) return;
      contact.hasMissedUs ||= !!greeting.isChallenge;
      // It may list us on our reply, and then its answer is our only word of the new pairing.
      contact.suspicion.suspect('deaf', nowMs);
    } else if (contact instanceof Member) {
      this.#takeEpoch(contact, greeting.mine, nowMs);
      if (contact.hasMissedUs) this.#roster.resume(contact, nowMs);
      contact.hasMissedUs = false;
      this.#handleEcho(contact, greeting, nowMs);
    } else if (!this.#roster.isFull) {
      this.#handleEcho(this.#pair(contact, hello, greeting, nowMs), greeting, nowMs);
    }
  }

  #handleAbsentGreeting(member: Member, { challenges }: Absence, greeting: Greeting, nowMs: number): void {
    challenges.echo = greeting.isChallenge ? greeting.mine : 0;
    const roundTripMs = challenges.roundTripMs(greeting.yours, nowMs);
    if (roundTripMs === undefined) return;
    member.handleNewDelay(roundTripMs);
    if (!greeting.isChallenge) this.#takeEpoch(member, greeting.mine, nowMs);
    this.#roster.bringBack(member, nowMs);
    // It still echoes our nonce, so it must be given our real epoch again.
    this.#greeter.owe(member, true);
    member.suspicion.suspect('deaf', nowMs);
  }

  #takeEpoch(member: Member, theirs: number, nowMs: number): void {
    if (theirs === member.theirs) return;
    member.theirs = theirs;
    this.#context.trace('roster', `${member.user.name} had lost us: starting a new pairing`);
    this.#roster.restartPairing(member, nowMs);
  }

  #handleEcho(member: Member, { asks }: Greeting, nowMs: number): void {
    if (asks) {
      this.#greeter.answer(member);
      member.suspicion.handleQuestion(nowMs);
    } else {
      member.roundTrip.limit(nowMs - (member.firstGreetedAtMs ?? -Infinity));
      this.#roster.handleAnswer(member, nowMs);
    }
  }

  #pair(candidate: Candidate, hello: HelloRecord, greeting: Greeting, nowMs: number): Member {
    const member = new Member(candidate, hello, greeting.mine, nowMs);
    // A greeting that asks may have crossed ours, and be an echo of our hello.
    const sinceHelloMs = nowMs - this.#roster.self.announcedAtMs;
    const sinceGreetingMs = nowMs - (candidate.firstGreetedAtMs ?? nowMs);
    member.roundTrip.guess(greeting.asks && sinceHelloMs < SLOWEST_ECHO_MS ? sinceHelloMs : sinceGreetingMs);
    // The hello that it echoed may have lain in a variable. An answer will show the real round trip.
    if (member.roundTrip.ms > DOUBTFUL_GUESS_MS && greeting.asks) this.#greeter.owe(member, true);
    if (member.roundTrip.ms > HARMFUL_GUESS_MS && greeting.asks) member.suspicion.suspect('deaf', nowMs);
    this.#roster.add(member, nowMs);
    return member;
  }
}
