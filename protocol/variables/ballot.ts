import type { Member } from '../roster/contact.ts';
import type { Accepted, Proposal } from './items.ts';
import type { Sharers } from './sharers.ts';

/** The votes that we have heard for the ballot that we back. Everyone reads every lane, so anyone can count. */
export class Ballot {
  readonly proposal: Proposal;
  readonly startedAtMs: number;
  /** Whether we have accepted it, and so count acceptances, not promises. */
  isAccepted = false;
  /** What was accepted under the highest earlier ballot, of all that the promises report. */
  earlier: Accepted | undefined;
  countAtMs = -Infinity;
  /** When to write the proposal again. Never, unless it is ours. */
  writeAtMs: number;
  /** How many sharers each voter lists, with itself. */
  readonly #sizesByVoter = new Map<Member, number>();

  constructor(proposal: Proposal, isOurs: boolean, earlier: Accepted | undefined, nowMs: number) {
    this.proposal = proposal;
    this.earlier = earlier;
    this.startedAtMs = nowMs;
    this.writeAtMs = isOurs ? -Infinity : Infinity;
  }

  get isOurs(): boolean {
    return this.writeAtMs < Infinity;
  }

  add(voter: Member, size: number, earlier?: Accepted): void {
    this.#sizesByVoter.set(voter, size);
    if (earlier && earlier.ballot > (this.earlier?.ballot ?? -1)) this.earlier = earlier;
    this.countAtMs = -Infinity;
  }

  hasVoted(member: Member): boolean {
    return this.#sizesByVoter.has(member);
  }

  accept(): void {
    this.isAccepted = true;
    this.#sizesByVoter.clear();
    this.countAtMs = -Infinity;
  }

  /**
   * Two majorities of one list share a voter. Lists may differ, so we go by the longest that any voter has, and
   * want half a vote more for each sharer whom others may not have met yet, up to two thirds of all.
   */
  isCarried(sharers: Sharers, nowMs: number): boolean {
    const { all } = sharers;
    const sizes = all.flatMap((member) => this.#sizesByVoter.get(member) ?? []);
    const [votes, size] = [sizes.length + 1, Math.max(all.length + 1, ...sizes)];
    const stillNew = all.map((member) => sharers.newUntilMs(member)).filter((untilMs) => untilMs > nowMs);
    this.countAtMs = Math.min(...stillNew);
    return 2 * votes > size + Math.min(stillNew.length, size / 3);
  }
}
