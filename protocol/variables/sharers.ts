import { LruMap } from '../../common/lru-map.ts';
import { MAX_USERS } from '../limits.ts';
import type { Context } from '../part.ts';
import type { Member } from '../roster/contact.ts';
import type { User } from '../user.ts';
import { authorOf } from './entry.ts';

/** On the standard link, time for several hellos and their answers. */
const SHORTEST_LISTEN_MS = 900;
/** As long as a stranger is greeted. It is all that a frame which was merely left in a variable costs. */
const LONGEST_LISTEN_MS = 3000;
export const NEW_FOR_MS = 1500;
/** A writer with a backlog is heard at least once in this many answers' time. */
const BULK_PAUSE_IN_ANSWERS = { lanes: 2, classic: 12 };

/** The listed users who use shared variables, and what we know of them. Nobody else is ever waited for. */
export class Sharers {
  readonly #context: Context;
  readonly #metAtMs = new WeakMap<Member, number>();
  readonly #busyUntilMs = new WeakMap<Member, number>();
  readonly #usersByAuthor = new LruMap<number, User>(2 * MAX_USERS);
  #roundTripMs = 0;
  #listensUntilMs = { least: Infinity, most: Infinity };

  constructor(context: Context) {
    this.#context = context;
    context.roster.self.identity.announced.sharesVariables = 1;
  }

  get all(): Member[] {
    return [...this.#context.roster.members.values()].filter((member) => member.capabilities.sharesVariables);
  }

  /** From then on, a sharer who is not listed is not there. It is later if someone was heard, and has yet to answer. */
  get aloneAtMs(): number {
    const { byAlias, members } = this.#context.roster;
    return this.#listensUntilMs[byAlias.size > members.size ? 'most' : 'least'];
  }

  /** From then on we may decide things. In company, the votes will show whom we have missed. */
  get settledAtMs(): number {
    return this.all.length > 0 ? this.#listensUntilMs.least : this.aloneAtMs;
  }

  get ownAuthor(): number {
    return authorOf(this.#context.roster.self.identity.id);
  }

  /** How long an answer may take, from our write to its arrival. */
  get answerMs(): number {
    const { roster, link } = this.#context;
    return Math.max(250, roster.roundTripMs) + 1.5 * link.intervalMs;
  }

  /** On the classic link a backlog needs the lock, so more sources would only queue for it. */
  get isOneAtATime(): boolean {
    return this.#context.link.hasOneRecipient;
  }

  get bulkPauseMs(): number {
    return this.answerMs * BULK_PAUSE_IN_ANSWERS[this.isOneAtATime ? 'classic' : 'lanes'];
  }

  listen(nowMs: number): void {
    const roundTripMs = Math.max(this.#roundTripMs, this.#context.roster.roundTripMs);
    const untilMs = (listenMs: number): number => nowMs + Math.max(listenMs, 3 * roundTripMs);
    this.#listensUntilMs = { least: untilMs(SHORTEST_LISTEN_MS), most: untilMs(LONGEST_LISTEN_MS) };
  }

  /** Returns whether it is a sharer that we did not know of. */
  notice(member: Member, nowMs: number): boolean {
    if (!member.capabilities.sharesVariables || this.#metAtMs.has(member)) return false;
    this.#metAtMs.set(member, nowMs);
    this.#usersByAuthor.set(authorOf(member.user.id), member.user);
    return true;
  }

  /** Returns whether it was a sharer. */
  forget(member: Member): boolean {
    this.#roundTripMs = this.#context.roster.members.size > 0 ? 0 : member.roundTrip.ms;
    return this.#metAtMs.delete(member);
  }

  /** Until then, others may not list it. */
  newUntilMs(member: Member): number {
    return (this.#metAtMs.get(member) ?? -Infinity) + NEW_FOR_MS;
  }

  noteBacklog(member: Member, isBusy: boolean, nowMs: number): void {
    this.#busyUntilMs.set(member, nowMs + (isBusy ? this.bulkPauseMs : 0));
  }

  busyUntilMs(member: Member): number {
    return this.#busyUntilMs.get(member) ?? -Infinity;
  }

  userOf(author: number): User {
    const { id, name } = this.#context.roster.self.identity;
    if (author === this.ownAuthor) return { id, name };
    const listed = () => this.all.find(({ user }) => authorOf(user.id) === author)?.user;
    return this.#usersByAuthor.get(author) ?? listed() ?? { id: `#${author}`, name: '?' };
  }
}
