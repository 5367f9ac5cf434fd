import type { Draft, Source } from '../draft.ts';
import type { Tracer } from '../events.ts';
import { PURPOSE, READS, WIDTH } from '../wire/records.ts';
import type { Member } from './contact.ts';
import type { Self } from './self.ts';

/** Raising it quietens an idle room, and slows the notice of a peer that has vanished from one. */
export const HEARTBEAT_STEP_MS = 3000;
/** However large the room, nobody stays silent for longer than this. */
export const LONGEST_TURN_MS = 60_000;
/** Someone who is alone says hello this often, in case the others are there but missed it. */
export const LONELY_HELLO_MS = 10_000;
const ROLL_CALL_MS = 120_000;

const ALIAS_MODULUS = 10 ** WIDTH.alias;

/** Whose turn it is to break a silence. Turns go by rising alias, starting after the last sender. */
export class Heartbeat implements Source {
  readonly #self: Self;
  readonly #members: ReadonlyMap<string, Member>;
  readonly #trace: Tracer;
  /** Each peer waits a little differently, so that one calls the roll and the rest hear it. */
  readonly #rollCallMs: number;
  #lastSender = 0;
  #lastFrameAtMs = 0;
  #ownFrameAtMs = 0;
  #rollCalledAtMs = 0;
  #owesAnswer = false;

  constructor(self: Self, members: ReadonlyMap<string, Member>, trace: Tracer, random: () => number) {
    this.#self = self;
    this.#members = members;
    this.#trace = trace;
    this.#rollCallMs = ROLL_CALL_MS * (1 + random() / 2);
  }

  /** A user who has been silent for longer has missed the latest moment for a heartbeat of its own. */
  get silenceLimitMs(): number {
    return this.#roundMs + 2 * HEARTBEAT_STEP_MS;
  }

  handleConnect(nowMs: number): void {
    this.#lastFrameAtMs = nowMs;
    this.#ownFrameAtMs = nowMs;
    this.#rollCalledAtMs = nowMs;
  }

  /** For every frame, ours too. Those whose turns passed in the silence that it ends are suspected. */
  handleFrame(from: number, isRollCall: boolean, nowMs: number): void {
    const missedTurns = Math.floor((nowMs - this.#lastFrameAtMs) / HEARTBEAT_STEP_MS - 0.5);
    if (missedTurns > 0) {
      for (const member of this.#members.values()) {
        if (member.alias === from || this.#turnOf(member.alias) > missedTurns) continue;
        this.#trace('heartbeat', `${member.user.name} missed a turn`);
        member.suspicion.suspect('silent', nowMs);
      }
    }
    const isOwn = from === this.#self.alias;
    this.#lastSender = from;
    this.#lastFrameAtMs = nowMs;
    if (isOwn) this.#ownFrameAtMs = nowMs;
    if (isRollCall) this.#rollCalledAtMs = nowMs;
    if (isOwn || isRollCall) this.#owesAnswer = !isOwn;
  }

  dueAtMs(): number {
    if (this.#members.size === 0) return this.#ownFrameAtMs + LONELY_HELLO_MS;
    if (this.#owesAnswer) return this.#rollCalledAtMs;
    return Math.min(
      this.#lastFrameAtMs + this.#turnOf(this.#self.alias) * HEARTBEAT_STEP_MS,
      // A busy room has no silences, so each peer's own needs a timer too.
      this.#ownFrameAtMs + this.#roundMs + HEARTBEAT_STEP_MS / 2,
      this.#rollCalledAtMs + this.#rollCallMs,
    );
  }

  wantsWrite(nowMs: number): boolean {
    return nowMs >= this.dueAtMs();
  }

  /** A heartbeat needs no record: any frame will do, even an empty one. */
  fill(draft: Draft): void {
    if (this.#members.size === 0) {
      draft.add([this.#self.hello()]);
    } else if (draft.atMs >= this.#rollCalledAtMs + this.#rollCallMs) {
      draft.add([this.#self.hello(PURPOSE.rollCall)], READS.asciiText);
      this.#trace('roll-call', 'calling the roll');
    } else if (this.#owesAnswer) {
      draft.add([this.#self.hello()]);
      this.#trace('roll-call', 'answering the roll call');
    } else {
      this.#trace('heartbeat', 'our turn to break the silence');
    }
  }

  /** On the classic link a peer who is alone keeps off the lock, since the room may not be that link's. */
  when(situation: 'alone' | 'in company'): Source {
    return {
      wantsWrite: (nowMs) => (this.#members.size === 0) === (situation === 'alone') && this.wantsWrite(nowMs),
      fill: (draft) => this.fill(draft),
    };
  }

  get #roundMs(): number {
    return Math.min((this.#members.size + 1) * HEARTBEAT_STEP_MS, LONGEST_TURN_MS);
  }

  /** 1 for the peer who follows the last sender, and so on round to the last sender itself. */
  #turnOf(alias: number): number {
    const place = this.#placeOf(alias);
    let turn = this.#placeOf(this.#self.alias) < place ? 2 : 1;
    for (const member of this.#members.values()) if (this.#placeOf(member.alias) < place) turn++;
    return turn;
  }

  #placeOf(alias: number): number {
    return (alias - this.#lastSender - 1 + ALIAS_MODULUS) % ALIAS_MODULUS;
  }
}
