import type { Tracer } from '../events.ts';
import type { FrameBuilder } from '../frame-builder.ts';
import type { Context, Part } from '../part.ts';
import { BASIC } from '../wire/capabilities.ts';
import { WIDTH } from '../wire/fields.ts';
import type { FrameRecord } from '../wire/records.ts';
import type { Member } from './contact.ts';
import { callsRoll, PURPOSE } from './records.ts';
import type { Self } from './self.ts';

/** Raising it quietens an idle room, and slows the notice of a peer that has vanished from one. */
export const HEARTBEAT_STEP_MS = 3000;
/** However large the room, nobody stays silent for longer than this. */
export const LONGEST_TURN_MS = 60_000;
/** Someone who is alone says hello this often, in case the others are there but missed it. */
export const LONELY_HELLO_MS = 10_000;
const ROLL_CALL_MS = 120_000;

const ALIAS_MODULUS = 10 ** WIDTH.alias;

const roundMs = (userCount: number): number => Math.min((userCount + 1) * HEARTBEAT_STEP_MS, LONGEST_TURN_MS);

/** A user who has been silent for longer has missed the latest moment for a heartbeat of its own. */
export const silenceLimitMs = (userCount: number): number => roundMs(userCount) + 2 * HEARTBEAT_STEP_MS;

/** Whose turn it is to break a silence. Turns go by rising alias, starting after the last sender. */
export class Heartbeat implements Part {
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

  constructor({ roster, trace, random }: Context) {
    this.#self = roster.self;
    this.#members = roster.members;
    this.#trace = trace;
    this.#rollCallMs = ROLL_CALL_MS * (1 + random() / 2);
  }

  /** On the classic link a peer who is alone keeps off the lock, since the room may not be that link's. */
  get writes(): 'control' | 'data' {
    return this.#members.size === 0 ? 'control' : 'data';
  }

  handleConnect(_downtimeMs: number, nowMs: number): void {
    this.#lastFrameAtMs = nowMs;
    this.#ownFrameAtMs = nowMs;
    this.#rollCalledAtMs = nowMs;
  }

  handleRecords(records: FrameRecord[], from: Member, nowMs: number): void {
    this.#handleFrame(from.alias, records, nowMs);
  }

  handleOwnFrame({ records, atMs }: FrameBuilder): void {
    this.#handleFrame(this.#self.alias, records, atMs);
  }

  /** Those whose turns passed in the silence that it ends are suspected. */
  #handleFrame(from: number, records: FrameRecord[], nowMs: number): void {
    const isRollCall = records.some(callsRoll);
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

  writeAtMs(): number {
    if (this.#members.size === 0) return this.#ownFrameAtMs + LONELY_HELLO_MS;
    if (this.#owesAnswer) return this.#rollCalledAtMs;
    return Math.min(
      this.#lastFrameAtMs + this.#turnOf(this.#self.alias) * HEARTBEAT_STEP_MS,
      // A busy room has no silences, so each peer's own needs a timer too.
      this.#ownFrameAtMs + roundMs(this.#members.size) + HEARTBEAT_STEP_MS / 2,
      this.#rollCalledAtMs + this.#rollCallMs,
    );
  }

  /** A heartbeat needs no record: any frame will do, even an empty one. */
  fillEmptyFrame(frame: FrameBuilder): void {
    if (this.#members.size === 0) {
      frame.add(this.#self.signature());
    } else if (frame.atMs >= this.#rollCalledAtMs + this.#rollCallMs) {
      frame.add([this.#self.hello(PURPOSE.rollCall)], BASIC);
      this.#trace('roll-call', 'calling the roll');
    } else if (this.#owesAnswer) {
      frame.add(this.#self.signature());
      this.#trace('roll-call', 'answering the roll call');
    } else {
      if (this.#self.readsFewLanes) frame.add(this.#self.signature());
      this.#trace('heartbeat', 'our turn to break the silence');
    }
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
