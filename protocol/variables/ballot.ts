import type { Member } from '../roster/contact.ts';
import type { Entry } from './entry.ts';
import type { Proposal } from './items.ts';
import type { Sharers } from './sharers.ts';

/** Lists that have been still for this many answers' time agree. */
const STEADY_LIST_IN_ANSWERS = 2.5;

/** One phase of one of our ballots, and the votes for it. */
export class Ballot {
  readonly proposal: Proposal;
  readonly startedAtMs: number;
  /** The entry that was accepted under the highest earlier ballot, of those that voters have reported. */
  earlier: { ballot: number; entry: Entry } | undefined;
  writeAtMs = -Infinity;
  /** How many sharers each voter counts, with itself. */
  readonly #sizesByVoter = new Map<Member, number>();

  constructor(proposal: Proposal, nowMs: number) {
    this.proposal = proposal;
    this.startedAtMs = nowMs;
  }

  count(voter: Member, size: number): void {
    this.#sizesByVoter.set(voter, size);
  }

  hasVoted(member: Member): boolean {
    return this.#sizesByVoter.has(member);
  }

  /**
   * When the votes so far will be enough. Two majorities of one list share a voter. While lists may differ,
   * we go by the longest that any voter has, and want two thirds of it.
   */
  carriesAtMs(sharers: Sharers): number {
    const { all } = sharers;
    const sizes = all.flatMap((member) => this.#sizesByVoter.get(member) ?? []);
    const [votes, size] = [sizes.length + 1, Math.max(all.length + 1, ...sizes)];
    if (3 * votes > 2 * size) return -Infinity;
    return 2 * votes > size ? sharers.grewAtMs + STEADY_LIST_IN_ANSWERS * sharers.answerMs : Infinity;
  }
}
