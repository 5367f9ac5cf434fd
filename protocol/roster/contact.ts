import type { LeaveReason } from '../events.ts';
import type { User } from '../user.ts';
import type { Capabilities } from '../wire/capabilities.ts';
import type { Challenges } from './challenges.ts';
import { LossHistory } from './loss-history.ts';
import type { Greeting, HelloRecord } from './records.ts';
import { RoundTrip } from './round-trip.ts';
import { Suspicion } from './suspicion.ts';

/** Greetings for each frame that we hear from a candidate. Old frames cost this many writes. */
export const GREETINGS_PER_SIGN_OF_LIFE = 6;
const FIRST_GREETING_PAUSE_MS = 200;
const LONGEST_GREETING_PAUSE_MS = 3000;
/** Longer than the slowest round trip, so that a late answer still tells us how slow it was. */
const CANDIDATE_LIFE_MS = 30_000;

/** Lowering it drops frames that a hidden tab, or a jittery link, was merely slow to show. */
const OVERDUE_MS = 3000;
const LARGEST_DRIFT = 0.001;

/** An alias that we have heard. It may be a new peer, or only something left in a variable. */
export class Candidate {
  readonly alias: number;
  /** Our epoch for this pairing. An echo of it proves that the other side is alive, and hears us. */
  readonly mine: number;
  /** The epoch that we echo back, or 0. */
  echo = 0;
  id: string | undefined;
  capabilities: Capabilities | undefined;
  resumeTag: string | undefined;
  firstGreetedAtMs: number | undefined;
  #heardAtMs: number;
  #greetingsLeft = GREETINGS_PER_SIGN_OF_LIFE;
  #greetAtMs: number;
  #pauseMs = FIRST_GREETING_PAUSE_MS;

  constructor(alias: number, mine: number, nowMs: number) {
    this.alias = alias;
    this.mine = mine;
    this.#heardAtMs = nowMs;
    this.#greetAtMs = nowMs;
  }

  handleFrame(nowMs: number): void {
    this.#heardAtMs = nowMs;
    this.#greetingsLeft = GREETINGS_PER_SIGN_OF_LIFE;
  }

  handleOverheard(): void {}

  greeting(): Greeting {
    return { to: this.alias, mine: this.mine, yours: this.echo, asks: true };
  }

  handleGreetingWritten(nowMs: number, slackMs: number): void {
    this.#greetingsLeft--;
    this.#greetAtMs = nowMs + this.#pauseMs + slackMs;
    this.#pauseMs = Math.min(this.#pauseMs * 1.3, LONGEST_GREETING_PAUSE_MS);
  }

  deadlineMs(): number {
    return this.#greetingsLeft > 0 ? this.#greetAtMs : this.#heardAtMs + CANDIDATE_LIFE_MS;
  }

  poll(nowMs: number): 'probe' | 'remove' | undefined {
    if (nowMs < this.deadlineMs()) return undefined;
    return this.#greetingsLeft > 0 ? 'probe' : 'remove';
  }
}

export interface Absence {
  /** When its grace runs out. */
  readonly untilMs: number;
  readonly challenges: Challenges;
  readonly reason: LeaveReason;
}

/** A peer that has paired with us. The two epochs name the pairing, and neither ever goes back, so no pairing recurs. */
export class Member {
  readonly capabilities: Capabilities;
  readonly resumeTag: string | undefined;
  readonly user: User;
  readonly roundTrip = new RoundTrip();
  readonly loss = new LossHistory();
  readonly suspicion: Suspicion;
  alias: number;
  mine: number;
  theirs: number;
  echo: number;
  /** The epoch of the latest hello, so that an earlier one cannot bring an old alias back. */
  helloEpoch: number;
  /** Any answer of its own comes at least a round trip after this. */
  firstGreetedAtMs: number | undefined;
  isListed = false;
  /** It had been gone, so it is no fresh run of its program. */
  wasKnown = false;
  absence: Absence | undefined;
  /** It has challenged us, so it has not been reading what we wrote. */
  hasMissedUs = false;
  #shortestLagMs = Infinity;

  constructor(
    { alias, mine, capabilities, resumeTag, firstGreetedAtMs }: Candidate,
    hello: HelloRecord,
    theirs: number,
    nowMs: number,
  ) {
    this.capabilities = capabilities as Capabilities;
    this.resumeTag = resumeTag;
    this.firstGreetedAtMs = firstGreetedAtMs;
    this.user = Object.freeze({ id: hello.id, name: hello.name });
    this.suspicion = new Suspicion(this.roundTrip, this.capabilities.answersPromptly, nowMs);
    this.alias = alias;
    this.mine = mine;
    this.theirs = theirs;
    this.echo = theirs;
    this.helloEpoch = hello.epoch;
  }

  get isAway(): boolean {
    return this.absence !== undefined;
  }

  handleFrame(nowMs: number): void {
    this.suspicion.handleFrame(nowMs);
    this.absence?.challenges.handleSignOfLife();
  }

  /** For someone else's greeting to it. */
  handleOverheard({ asks, isChallenge }: Greeting, nowMs: number): void {
    if (asks && this.absence) this.absence.challenges.handleOverheard(nowMs);
    else if (asks && !isChallenge) this.suspicion.handleOverheardProbe(nowMs);
  }

  /** What we knew of the way to it may be why we lost touch. */
  handleNewDelay(roundTripMs: number): void {
    this.roundTrip.restart(roundTripMs);
    // The challenge may have waited for a frozen tab. The probe that follows will show.
    this.firstGreetedAtMs = undefined;
    this.#shortestLagMs = Infinity;
  }

  /** For a greeting that is being written. */
  greeting(asks: boolean, nowMs: number): Greeting {
    const { alias: to, mine, echo } = this;
    const challenges = this.absence?.challenges;
    if (!challenges) return { to, mine, yours: echo, asks };
    return {
      to,
      mine: challenges.nextNonce(mine, nowMs),
      yours: challenges.echo,
      asks: true,
      isChallenge: true,
    };
  }

  deadlineMs(silenceLimitMs: number, slackMs: number): number {
    return this.absence?.challenges.dueAtMs ?? this.suspicion.deadlineMs(silenceLimitMs, slackMs);
  }

  poll(nowMs: number, silenceLimitMs: number, slackMs: number): 'probe' | 'remove' | undefined {
    if (!this.absence) return this.suspicion.poll(nowMs, silenceLimitMs, slackMs);
    return nowMs >= this.absence.challenges.dueAtMs ? 'probe' : undefined;
  }

  /** A stranger can record a sealed frame that we missed and write it later, but cannot change its time. */
  isOverdue(writtenAtMs: number, queuedMs: number, nowMs: number): boolean {
    const lagMs = nowMs * (1 - LARGEST_DRIFT) - writtenAtMs;
    this.#shortestLagMs = Math.min(this.#shortestLagMs, lagMs);
    return lagMs > this.#shortestLagMs + OVERDUE_MS + this.roundTrip.ms + queuedMs;
  }
}

export type Contact = Candidate | Member;
