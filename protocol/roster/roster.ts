import type { LeaveReason } from '../events.ts';
import { MAX_USERS } from '../limits.ts';
import type { Context, Part } from '../part.ts';
import type { User } from '../user.ts';
import { Challenges } from './challenges.ts';
import { type Contact, Member } from './contact.ts';
import { mayReplace, Predecessors } from './resumption.ts';
import type { Self } from './self.ts';

/**
 * Who is here. Each peer that has paired with us is in one of three states, and the parts hear of each change:
 *
 *     pending ──> listed <──> away ──> gone
 *
 * A newcomer is pending only while a peer with its resume tag is being asked whether it is still there.
 */
export class Roster implements Part {
  readonly self: Self;
  /** The listed users. */
  readonly members = new Map<string, Member>();
  /** Longest absent first. */
  readonly away = new Map<string, Member>();
  /** Candidates too. */
  readonly byAlias = new Map<number, Contact>();
  /** When any user last answered us. */
  answeredAtMs = -Infinity;
  readonly #context: Context;
  readonly #parts: readonly Part[];
  readonly #graceMs: number;
  readonly #pending = new Map<string, Member>();
  readonly #predecessors = new Predecessors();

  constructor(self: Self, graceMs: number, context: Context, parts: readonly Part[]) {
    this.self = self;
    this.#graceMs = graceMs;
    this.#context = context;
    this.#parts = parts;
  }

  /** Those who are away make way for a newcomer. */
  get isFull(): boolean {
    return this.members.size + this.#pending.size >= MAX_USERS;
  }

  /** To the nearest user. */
  get roundTripMs(): number {
    let shortestMs = this.members.size > 0 ? Infinity : 0;
    for (const { roundTrip } of this.members.values()) shortestMs = Math.min(shortestMs, roundTrip.ms);
    return shortestMs;
  }

  /** In any state. */
  find(id: string): Member | undefined {
    return this.members.get(id) ?? this.away.get(id) ?? this.#pending.get(id);
  }

  /** Only if it is listed. */
  memberAt(alias: number): Member | undefined {
    const contact = this.byAlias.get(alias);
    return contact instanceof Member && contact.isListed ? contact : undefined;
  }

  /** For traces. */
  nameOf(alias: number): string {
    return this.memberAt(alias)?.user.name ?? `#${alias}`;
  }

  userAt(alias: number): User {
    const user = alias === this.self.alias ? this.self.identity : this.memberAt(alias)?.user;
    return { id: user?.id ?? `#${alias}`, name: user?.name ?? '?' };
  }

  add(newcomer: Member, nowMs: number): void {
    const name = newcomer.user.name.toLowerCase();
    this.byAlias.set(newcomer.alias, newcomer);
    this.#pending.set(newcomer.user.id, newcomer);
    newcomer.wasKnown = this.#predecessors.forget(newcomer);
    for (const other of this.#present) {
      // Only an answer will do: the last frames of a peer that has been reloaded may still be on their way.
      if (mayReplace(newcomer, other)) other.suspicion.hurry('deaf', nowMs);
      // A namesake, too, is often the same person back after a crash. With grace, a mistake about it is cheap.
      if (other === newcomer || other.user.name.toLowerCase() !== name) continue;
      if (this.#graceMs > 0) other.suspicion.hurry('silent', nowMs);
      else other.suspicion.suspect('silent', nowMs);
    }
    this.#limitRoundTrips(newcomer);
    this.#listPending(nowMs);
    if (!newcomer.isListed) this.#context.trace('roster', `${newcomer.user.name} waits to be listed`);
    const [longestAway] = this.away.values();
    if (longestAway && this.members.size + this.away.size > MAX_USERS)
      this.remove(longestAway, 'unresponsive');
  }

  handleAnswer(member: Member, nowMs: number): void {
    this.answeredAtMs = nowMs;
    member.suspicion.handleAnswer();
    if (!member.isListed) this.#limitRoundTrips(member);
  }

  /** Gives up the pairing, for a new one. */
  renew(member: Member, nowMs: number): void {
    member.mine = this.self.nextEpoch();
    member.suspicion.suspect('deaf', nowMs);
    this.restartPairing(member, nowMs);
  }

  restartPairing(member: Member, nowMs: number): void {
    if (this.#pending.has(member.user.id)) return;
    for (const part of this.#parts) part.handlePairing?.(member, nowMs);
    this.#context.emit({ type: 'new-pairing', user: member.user });
  }

  /** For a user with whom we have lost touch. */
  drop(member: Member, cause: 'unresponsive' | 'disconnected', nowMs: number): void {
    const { user } = member;
    const reason = [...this.#pending.values()].some((other) => mayReplace(other, member))
      ? 'replaced'
      : cause;
    if (!member.isListed || (this.#graceMs === 0 && reason !== 'replaced')) {
      this.remove(member, reason);
      return;
    }
    this.members.delete(user.id);
    this.away.set(user.id, member);
    member.isListed = false;
    const challenges = new Challenges(this.#context.random, nowMs);
    member.absence = { untilMs: nowMs + this.#graceMs, reason, challenges };
    this.#context.trace('roster', `${user.name} is away (${reason})`);
    for (const part of this.#parts) part.handleAway?.(member);
    this.#context.emit({ type: 'leave', user, reason, isAway: true });
    this.#listPending(nowMs);
  }

  bringBack(member: Member, nowMs: number): void {
    this.away.delete(member.user.id);
    member.absence = undefined;
    member.suspicion.handleAnswer();
    this.#list(member, 'is back');
    for (const part of this.#parts) part.handleReturn?.(member, nowMs);
    this.resume(member, nowMs);
  }

  /** For when either side had lost touch with the other. */
  resume(member: Member, nowMs: number): void {
    if (!member.isListed) return;
    for (const part of this.#parts) part.handleResume?.(member, nowMs);
    this.#context.emit({ type: 'resume', user: member.user });
  }

  remove(member: Member, reason: LeaveReason): void {
    const { user, isListed } = member;
    if (this.byAlias.get(member.alias) === member) this.byAlias.delete(member.alias);
    this.self.nextEpoch();
    if (this.#pending.delete(user.id)) return;
    this.members.delete(user.id);
    this.away.delete(user.id);
    member.isListed = false;
    this.#predecessors.add(member);
    this.#context.trace('roster', `${user.name} is gone (${reason})`);
    for (const part of this.#parts) part.handleRemoval?.(member, reason);
    if (isListed) this.#context.emit({ type: 'leave', user, reason, isAway: false });
    this.#context.emit({ type: 'gone', user });
  }

  handleConnect(): void {
    for (const { absence } of this.away.values()) absence?.challenges.handleConnect();
  }

  deadlineMs(): number {
    for (const newcomer of this.#pending.values()) if (!this.#isInDoubt(newcomer)) return -Infinity;
    const [longestAway] = this.away.values();
    return longestAway?.absence?.untilMs ?? Infinity;
  }

  handleTime(nowMs: number): void {
    this.#listPending(nowMs);
    for (const member of this.away.values()) {
      if (member.absence && nowMs >= member.absence.untilMs) this.remove(member, member.absence.reason);
    }
  }

  get #present(): Member[] {
    return [...this.members.values(), ...this.#pending.values()];
  }

  /** A newcomer's twins are as near as it is, and a dead one will never put a poor guess right. */
  #limitRoundTrips(newcomer: Member): void {
    for (const other of this.#present)
      if (mayReplace(newcomer, other)) other.roundTrip.limit(newcomer.roundTrip.ms);
  }

  /** One who waits may have been reloaded in turn, so it is asked like any other. */
  #isInDoubt(newcomer: Member): boolean {
    return this.#present.some(
      (other) => other.suspicion.isHurried && (other === newcomer || mayReplace(newcomer, other)),
    );
  }

  #listPending(nowMs: number): void {
    for (const newcomer of this.#pending.values()) {
      if (this.#isInDoubt(newcomer)) continue;
      const absent = [...this.away.values()].findLast((other) => mayReplace(newcomer, other));
      const predecessor = absent?.user ?? this.#predecessors.take(newcomer);
      if (predecessor) this.#context.emit({ type: 'replace', user: predecessor, by: newcomer.user });
      if (absent) {
        this.remove(absent, 'replaced');
        this.#predecessors.forget(absent);
      }
      this.#pending.delete(newcomer.user.id);
      this.#list(newcomer, 'is here');
      for (const part of this.#parts) part.handlePairing?.(newcomer, nowMs);
    }
  }

  #list(member: Member, words: string): void {
    this.members.set(member.user.id, member);
    member.isListed = true;
    this.#context.trace('roster', `${member.user.name} ${words}`);
    this.#context.emit({ type: 'join', user: member.user });
  }
}
