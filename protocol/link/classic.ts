import type { Tracer } from '../events.ts';
import type { Roster } from '../roster/roster.ts';
import { numberAt } from '../wire/digits.ts';
import { WIDTH } from '../wire/fields.ts';
import { type Frame, openWrapping, type Unread, VERSION } from '../wire/frame.ts';
import { claimTurnAtMs } from './claim-order.ts';
import { EVERYONE, encodeFields, MessageFields } from './classic-fields.ts';
import { beats, type Claim, decodeClaim, encodeClaim, WriteLock } from './classic-lock.ts';
import { Crowd } from './crowd.ts';
import type { FrameSource, Link, LinkParts, LockView, Write } from './link.ts';
import { CLASSIC, LINK_VARIABLES } from './variables.ts';

/** Times for the standard link. All grow with the round trip. */
const TIMES_MS = {
  /** Time for a rival who had not yet seen our claim to make its own, and for that to reach us. */
  readback: 300,
  /** Lowering it overwrites frames that the recipient was about to acknowledge. */
  handshake: 600,
  /** The longest that a live holder shows no progress, with a margin. */
  stale: 1300,
  longestHold: 8000,
};
/** Raising it carries more in all, and makes everyone wait longer for a turn. */
const FRAMES_PER_HOLD = 4;
/** We look at the room before writing in it, in case it belongs to something else. */
const SNAPSHOT_WAIT_MS = 200;
const SEQNO_LIMIT = 1_000_000;

type Turn =
  | { step: 'waiting'; sinceMs?: number }
  | { step: 'claimed'; sinceMs: number; atMs: number }
  | { step: 'writing'; writes: Write[]; to: number }
  | { step: 'handshake'; atMs: number; to: number }
  | { step: 'holding' };

/** Where writes are merged, a crowd that took room for one more would hide so many that it could not count itself. */
function comfortableWriters({ profile: { writersPerVariable }, roster }: LinkParts): number {
  return writersPerVariable + Number(writersPerVariable > 1 || roster.members.size < 2);
}

/** The original protocol: claim the lock, wait, read back, write the fields, await the handshake, release. */
export class ClassicLink implements Link {
  readonly restsUntilMs = -Infinity;
  readonly hasOneRecipient = true;
  readonly #writeIntervalMs: number;
  readonly #mergesWrites: () => boolean;
  readonly #answerCrowd: Crowd;
  readonly #roster: Roster;
  readonly #frames: FrameSource;
  readonly #capacity: () => number;
  readonly #trace: Tracer;
  readonly #lock = new WriteLock();
  readonly #fields = new MessageFields();
  #turn: Turn = { step: 'waiting' };
  #claim: Claim | undefined;
  /** Rivals whose claims ours beat. Anyone else who writes a message has a better right, or does not know of us. */
  readonly #beaten = new Set<number>();
  #framesThisHold = 0;
  #seqno = 0;
  /** What is left of our side of a handshake. */
  #owed: 'acknowledgement' | 'clearing' | undefined;
  #lastWriteWasAnswer = false;
  #lastValues = { lock: '', ack: '' };
  #startAtMs: number | undefined;

  constructor(parts: LinkParts) {
    const { roster, frames, profile, random, trace } = parts;
    this.#roster = roster;
    this.#frames = frames;
    this.#capacity = () => openWrapping.capacity(parts.profile.valueDigits);
    this.#trace = trace;
    this.#writeIntervalMs = profile.writeIntervalMs;
    this.#mergesWrites = () => parts.profile.writersPerVariable === 1;
    this.#answerCrowd = new Crowd(profile.writeIntervalMs, () => comfortableWriters(parts), random);
  }

  get intervalMs(): number {
    return this.#answerCrowd.intervalMs;
  }

  get isEngaged(): boolean {
    return this.#turn.step !== 'waiting' || this.#owed !== undefined;
  }

  get patienceMs(): number {
    return (120_000 + 5000 * this.#roster.members.size) * this.#slowness;
  }

  handleConnect(nowMs: number): void {
    this.#startAtMs ??= nowMs + SNAPSHOT_WAIT_MS;
    if (this.isEngaged && nowMs >= this.#freeAtMs) this.#turn = { step: 'waiting' };
    this.#owed = undefined;
  }

  handleVariable(name: string, value: string, nowMs: number): Frame | Unread | undefined {
    if (name === CLASSIC.lock) return this.#handleLock(value, nowMs);
    if (name === CLASSIC.ack) return this.#handleAnswer(value, nowMs);
    return LINK_VARIABLES.classic.includes(name) ? this.#handleField(name, value, nowMs) : undefined;
  }

  writeAtMs(nowMs: number): number {
    const atMs = Math.min(this.#owed ? nowMs : this.#answerAtMs(nowMs), this.#nextStepAtMs(nowMs));
    return Math.max(this.#startAtMs ?? Infinity, atMs);
  }

  pollWrite(nowMs: number): Write | undefined {
    if (nowMs < this.writeAtMs(nowMs)) return undefined;
    // Answers go first, but never twice running while our own turn is under way, nor between a frame's fields.
    const isOurTurn = this.#lastWriteWasAnswer || this.#turn.step === 'writing';
    const step = isOurTurn ? this.#takeStep(nowMs) : undefined;
    const answer = step ? undefined : this.#answer(nowMs);
    this.#lastWriteWasAnswer = answer !== undefined;
    return step ?? answer ?? this.#takeStep(nowMs);
  }

  locks(nowMs: number): LockView[] {
    return [{ variable: CLASSIC.lock, holder: nowMs < this.#freeAtMs ? this.#lock.holder : undefined }];
  }

  get #slowness(): number {
    return 1 + Math.max(0, this.#roster.roundTripMs - 400) / 240;
  }

  get #freeAtMs(): number {
    const slowness = this.#slowness;
    return this.#lock.freeAtMs(TIMES_MS.stale * slowness, TIMES_MS.longestHold * slowness);
  }

  #handleLock(value: string, nowMs: number): Unread | undefined {
    const isRepeat = value === this.#lastValues.lock;
    this.#lastValues.lock = value;
    if (value === '0') {
      if (this.#turn.step === 'waiting') this.#lock.handleRelease(nowMs);
      return undefined;
    }
    const claim = decodeClaim(value);
    if (!claim || isRepeat) return claim ? 'stale' : 'junk';
    if (this.#claim && beats(this.#claim, claim)) this.#beaten.add(claim.alias);
    if (this.#turn.step === 'waiting' || this.#turn.step === 'claimed') this.#lock.handleClaim(claim, nowMs);
    return undefined;
  }

  #handleAnswer(value: string, nowMs: number): Frame | Unread | undefined {
    if (value === '0') return undefined;
    if (value === this.#lastValues.ack) return 'stale';
    this.#lastValues.ack = value;
    const frame = openWrapping.unwrap(value);
    if (typeof frame === 'string') return frame;
    this.#answerCrowd.handleFrame(frame.from, nowMs);
    if (this.#turn.step === 'handshake' && frame.from === this.#turn.to) {
      const alias = this.#roster.self.alias;
      if (frame.records.some((r) => r.type === 'ack' && r.to === alias)) this.#turn = { step: 'holding' };
    }
    return frame;
  }

  #handleField(name: string, value: string, nowMs: number): Frame | Unread | undefined {
    const isNews = value !== this.#fields.get(name);
    if (isNews) this.#lock.handleProgress(nowMs);
    if (isNews && name === CLASSIC.message && value[0] === VERSION.open) {
      this.#handleRivalMessage(numberAt(value, 1, WIDTH.alias), nowMs);
    }
    if (name === CLASSIC.recipient && value === '0') this.#finishHandshake();
    const frame = this.#fields.handleVariable(name, value);
    const isForUs = this.#fields.get(CLASSIC.recipient) === String(this.#roster.self.alias);
    // Once the next frame is under way, clearing the recipient could hide it.
    if (!isForUs || (isNews && name === CLASSIC.seqno)) this.#owed = undefined;
    if (isForUs && typeof frame === 'object') this.#owed = 'acknowledgement';
    return frame;
  }

  /** A lost claim can leave two holders. The one that has not beaten the other gives way. */
  #handleRivalMessage(writer: number, nowMs: number): void {
    // The CRC cannot be checked until the other fields come, so this could be junk.
    if (writer !== this.#lock.holder && !this.#roster.memberAt(writer)) return;
    if (this.#turn.step !== 'waiting' && this.#beaten.has(writer)) return;
    this.#lock.handleMessage(writer, nowMs);
    if (this.#turn.step === 'waiting' || this.#turn.step === 'claimed') return;
    this.#trace('readback', `${this.#roster.nameOf(writer)} is writing too: giving way`);
    this.#turn = { step: 'waiting' };
  }

  #finishHandshake(): void {
    if (this.#turn.step !== 'handshake') return;
    this.#trace('handshake', `${this.#roster.nameOf(this.#turn.to)} cleared the recipient`);
    this.#turn = { step: 'holding' };
  }

  /** The lock holder is waiting for a handshake, so that does not wait for the crowd. */
  #answerAtMs(nowMs: number): number {
    if (!this.#frames.wantsWrite('control', nowMs)) return Infinity;
    return this.#owed ? nowMs : this.#answerCrowd.turnAtMs(nowMs);
  }

  #answer(nowMs: number): Write | undefined {
    if (this.#owed !== 'clearing' && nowMs >= this.#answerAtMs(nowMs)) {
      this.#answerCrowd.handleWrite(nowMs);
      this.#owed &&= 'clearing';
      this.#lastValues.ack = openWrapping.wrap(
        this.#frames.pack('control', this.#capacity(), nowMs).contents,
      );
      return { name: CLASSIC.ack, value: this.#lastValues.ack };
    }
    return this.#owed && this.#clearRecipient();
  }

  #clearRecipient(): Write {
    const write = { name: CLASSIC.recipient, value: '0' };
    this.#owed = undefined;
    this.#fields.handleOwnWrite(write);
    this.#trace('handshake', 'received: setting the recipient to 0');
    return write;
  }

  #nextStepAtMs(nowMs: number): number {
    const turn = this.#turn;
    // Worked out afresh each time, since a first guess at the round trip may be far too long.
    if (turn.step === 'claimed') return turn.atMs + TIMES_MS.readback * this.#slowness;
    if (turn.step === 'handshake') return turn.atMs + TIMES_MS.handshake * this.#slowness;
    if (turn.step !== 'waiting') return nowMs;
    const isWanted = this.#frames.wantsWrite('data', nowMs);
    turn.sinceMs = isWanted ? (turn.sinceMs ?? nowMs) : undefined;
    if (!isWanted) return Infinity;
    const freeAtMs = this.#freeAtMs;
    return this.#mergesWrites() ? claimTurnAtMs(this.#lock, this.#roster, freeAtMs) : freeAtMs;
  }

  #takeStep(nowMs: number): Write | undefined {
    if (nowMs < this.#nextStepAtMs(nowMs)) return undefined;
    const turn = this.#turn;
    switch (turn.step) {
      case 'waiting':
        return this.#claimLock(turn.sinceMs ?? nowMs, nowMs);
      case 'claimed':
        return this.#readBack(turn.sinceMs, nowMs);
      case 'writing':
        return this.#writeField(turn.writes, turn.to, nowMs);
      case 'handshake':
        this.#trace('handshake', `no handshake from ${this.#roster.nameOf(turn.to)}`);
        return this.#sendOrRelease(nowMs);
      case 'holding':
        return this.#sendOrRelease(nowMs);
    }
  }

  #claimLock(sinceMs: number, nowMs: number): Write {
    const { holder } = this.#lock;
    if (holder !== undefined)
      this.#trace('stale-lock', `breaking the lock left by ${this.#roster.nameOf(holder)}`);
    const value = encodeClaim(this.#roster.self.alias, nowMs - sinceMs, nowMs);
    this.#claim = decodeClaim(value) as Claim;
    this.#beaten.clear();
    this.#lock.handleRelease(nowMs);
    this.#lock.handleClaim(this.#claim, nowMs);
    this.#turn = { step: 'claimed', sinceMs, atMs: nowMs };
    this.#lastValues.lock = value;
    this.#trace('claim', 'the lock is clear: claiming it, and waiting for rivals');
    return { name: CLASSIC.lock, value };
  }

  #readBack(sinceMs: number, nowMs: number): Write | undefined {
    const { holder } = this.#lock;
    if (holder !== this.#claim?.alias) {
      this.#trace('readback', `${this.#roster.nameOf(holder ?? 0)} won the lock`);
      this.#turn = { step: 'waiting', sinceMs };
      return undefined;
    }
    this.#trace('readback', 'read back: the lock is ours');
    this.#framesThisHold = 0;
    return this.#sendOrRelease(nowMs);
  }

  #sendOrRelease(nowMs: number): Write {
    if (this.#framesThisHold++ < FRAMES_PER_HOLD && this.#frames.wantsWrite('data', nowMs)) {
      this.#seqno = (this.#seqno % SEQNO_LIMIT) + 1;
      const packed = this.#frames.pack('data', this.#capacity(), nowMs + 3 * this.#writeIntervalMs);
      const { writes, to } = encodeFields(packed, this.#seqno);
      return this.#writeField(writes, to, nowMs);
    }
    this.#lock.handleRelease(nowMs);
    this.#turn = { step: 'waiting' };
    this.#lastValues.lock = '0';
    this.#trace('release', 'releasing the lock');
    return { name: CLASSIC.lock, value: '0' };
  }

  #writeField([write, ...writes]: Write[], to: number, nowMs: number): Write {
    this.#fields.handleOwnWrite(write as Write);
    this.#lock.handleMessage(this.#roster.self.alias, nowMs);
    if (writes.length > 0) {
      this.#turn = { step: 'writing', writes, to };
    } else {
      this.#turn = to === EVERYONE ? { step: 'holding' } : { step: 'handshake', atMs: nowMs, to };
      const name = to === EVERYONE ? 'everyone' : this.#roster.nameOf(to);
      this.#trace('write', `wrote message, type and seqno, then recipient: ${name}`);
    }
    return write as Write;
  }
}
