import type { RoundTrip } from './round-trip.ts';

/** At 20% loss each way, twenty probes of a live peer all fail about once in a billion times. */
export const PROBES_BEFORE_REMOVAL = 20;
/** Steady, with no back-off. Raising it slows the removal of the dead; lowering it crowds the room. */
export const PROBE_INTERVAL_MS = 300;
const LONGEST_GAP_IN_PROBES_MS = 2.5 * PROBE_INTERVAL_MS;
/** Lowering it probes peers whose acknowledgement is merely late. */
const SHORTEST_WAIT_FOR_ANSWER_MS = 1200;
/** So many probes without an answer are more than ordinary loss. */
const PROBES_BEFORE_ALARM = 5;
/** The last probes must be our own: those that we overheard may never have reached their target. */
const OVERHEARD_SHARE = 0.6;
/** For a user whose place a newcomer may be waiting to take. At 20% loss all fail once in 10,000 times. */
const HURRIED = { probes: 10, intervalMs: 100 };
/** Time for a project in a hidden tab, with its one frame a second, to answer. */
export const HURRIED_PROJECT_MS = 2000;
/** A peer whom we can still hear is given four times as long to answer. */
export const WEIGHT_WHILE_AUDIBLE = 0.25;

/** A live peer would have answered several probes in this time. */
const UNANSWERED_MS = 2000;
/** So many of our answers in a row are not lost by chance. */
const UNHEARD_ANSWERS = 7;

/** Several probes in a row that have had no answer. */
export interface Alarm {
  sinceMs: number;
  /** How long a live peer could take to answer. */
  waitMs: number;
  /** Whether its frames have kept coming even so. */
  isAudible: boolean;
}

/** Any frame clears `silent`. Only an answer to us clears `deaf`. */
type Kind = 'silent' | 'deaf';

/** Whether one user may be gone. Probes are counted, not timed, so timers that run late remove nobody. */
export class Suspicion {
  /** Probes or their answers may be waiting behind long frames, so none counts. */
  isExcused = false;
  heardAtMs: number;
  /** Its latest unbroken run of probes to us, which shows that our answers are not reaching it. */
  readonly #questions = { count: 0, firstAtMs: -Infinity, lastAtMs: -Infinity };
  readonly #roundTrip: RoundTrip;
  readonly #hurriedIntervalMs: number;
  #kind: Kind | undefined;
  #hurriedAs: Kind | undefined;
  #sinceMs = 0;
  #probes = 0;
  #probedAtMs = -Infinity;
  #unansweredSinceMs = Infinity;

  constructor(roundTrip: RoundTrip, answersPromptly: boolean, nowMs: number) {
    this.#hurriedIntervalMs = answersPromptly ? HURRIED.intervalMs : HURRIED_PROJECT_MS / HURRIED.probes;
    this.#roundTrip = roundTrip;
    this.heardAtMs = nowMs;
  }

  get isSuspected(): boolean {
    return this.#kind !== undefined;
  }

  get isHurried(): boolean {
    return this.#hurriedAs !== undefined;
  }

  get isAlarmed(): boolean {
    return this.#probes >= PROBES_BEFORE_ALARM;
  }

  /** The alarm, if there is one and it began after that time. */
  alarmAfter(atMs: number): Alarm | undefined {
    if (!this.isAlarmed || this.#sinceMs < atMs) return undefined;
    const waitMs = this.#unansweredMs;
    return { sinceMs: this.#sinceMs, waitMs, isAudible: this.heardAtMs > this.#sinceMs + waitMs };
  }

  /** Whether a run of probes to us that began after that time has gone on too long, though we answered each. */
  cannotHearUs(afterMs: number): boolean {
    const { count, firstAtMs, lastAtMs } = this.#questions;
    return count >= UNHEARD_ANSWERS && firstAtMs > afterMs && lastAtMs - firstAtMs >= this.#unansweredMs;
  }

  suspect(kind: Kind, nowMs: number): void {
    if (!this.#kind) this.#sinceMs = nowMs;
    if (this.#kind !== 'deaf') this.#kind = kind;
  }

  hurry(kind: Kind, nowMs: number): void {
    this.suspect(kind, nowMs);
    if (this.#hurriedAs !== 'deaf') this.#hurriedAs = kind;
    // Even a user who was nearly given up gets a few quick chances.
    this.#probes = Math.min(this.#probes, HURRIED.probes / 2);
  }

  expectAnswer(nowMs: number): void {
    this.#unansweredSinceMs = Math.min(this.#unansweredSinceMs, nowMs);
  }

  handleFrame(nowMs: number): void {
    this.heardAtMs = nowMs;
    if (this.#hurriedAs !== 'deaf') this.#hurriedAs = undefined;
    if (this.#kind !== 'deaf') this.#clear();
  }

  handleQuestion(nowMs: number): void {
    const questions = this.#questions;
    if (this.isExcused || nowMs - questions.lastAtMs > LONGEST_GAP_IN_PROBES_MS)
      Object.assign(questions, { count: 0, firstAtMs: nowMs });
    questions.count++;
    questions.lastAtMs = nowMs;
  }

  handleAnswer(): void {
    this.#unansweredSinceMs = Infinity;
    this.#clear();
  }

  /** Returns whether it counted: one that comes early does not. */
  handleOwnProbe(nowMs: number): boolean {
    if (!this.#kind || this.#probes >= this.#probeLimit) return false;
    if (nowMs < this.#probedAtMs + this.#intervalMs) return false;
    const isAudible = this.#probes > 0 && this.heardAtMs > this.#probedAtMs;
    if (!this.isExcused) this.#probes += isAudible ? WEIGHT_WHILE_AUDIBLE : 1;
    this.#probedAtMs = nowMs;
    return true;
  }

  /** Someone else's probe stands in for ours, and enough of them make us suspicious too. */
  handleOverheardProbe(nowMs: number): void {
    if (this.isExcused || this.#kind === 'deaf' || this.#probes >= OVERHEARD_SHARE * this.#probeLimit) return;
    if (nowMs < this.#probedAtMs + this.#intervalMs / 2) return;
    this.#probes++;
    this.#probedAtMs = nowMs;
    if (this.isAlarmed) this.suspect('silent', nowMs);
  }

  /** Takes back the probes that our outage may have swallowed, and those that its own could yet. */
  handleReconnect(downtimeMs: number, nowMs: number): void {
    this.#probes = Math.max(0, this.#probes - 2 - downtimeMs / PROBE_INTERVAL_MS);
    this.heardAtMs = Math.min(nowMs, this.heardAtMs + downtimeMs);
    if (this.#unansweredSinceMs < nowMs) this.#unansweredSinceMs = nowMs;
  }

  /** When `poll` will next have something to say. `slackMs` is how long an answer may wait to be written. */
  deadlineMs(silenceLimitMs: number, slackMs: number): number {
    const answerMs = Math.max(SHORTEST_WAIT_FOR_ANSWER_MS, 2 * (this.#roundTrip.timeoutMs + slackMs));
    if (!this.#kind) return Math.min(this.heardAtMs + silenceLimitMs, this.#unansweredSinceMs + answerMs);
    if (this.#probes < this.#probeLimit) return this.#probedAtMs + this.#intervalMs;
    const leastMs = (this.isHurried ? 2 : 4) * this.#roundTrip.ms;
    return Math.max(this.#probedAtMs + this.#intervalMs + slackMs, this.#sinceMs + leastMs);
  }

  poll(nowMs: number, silenceLimitMs: number, slackMs: number): 'probe' | 'remove' | undefined {
    if (nowMs < this.deadlineMs(silenceLimitMs, slackMs)) return undefined;
    this.suspect(this.#unansweredSinceMs < nowMs ? 'deaf' : 'silent', nowMs);
    return this.#probes < this.#probeLimit ? 'probe' : 'remove';
  }

  get #intervalMs(): number {
    const steadyMs = this.isHurried ? this.#hurriedIntervalMs : PROBE_INTERVAL_MS;
    // The round trip may be a poor guess, which only an early answer can put right.
    return this.isAlarmed ? Math.max(steadyMs, this.#roundTrip.ms / 6) : steadyMs;
  }

  get #probeLimit(): number {
    return this.isHurried ? HURRIED.probes : PROBES_BEFORE_REMOVAL;
  }

  get #unansweredMs(): number {
    return Math.max(UNANSWERED_MS, 1.5 * this.#roundTrip.ms);
  }

  #clear(): void {
    this.#kind = undefined;
    this.#hurriedAs = undefined;
    this.#probes = 0;
  }
}
