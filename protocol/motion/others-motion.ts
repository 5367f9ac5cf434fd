import type { FrameBuilder } from '../frame-builder.ts';
import type { Context, Part } from '../part.ts';
import type { Member } from '../roster/contact.ts';
import { type FrameRecord, registerKinds } from '../wire/records.ts';
import { Playback, RoomHabits } from './playback.ts';
import type { Pose } from './pose.ts';
import { MOTION_KINDS } from './records.ts';

/** Those who move are heard before the first query. Those who share no motion never answer, so the queries end. */
export const QUERIES = { count: 10, firstPauseMs: 300, growth: 1.3 };
/** Past this many, a query asks everyone. */
export const MAX_QUERIED = 12;

/** Reads where the other players are, and asks those whom it has not heard. */
export class OthersMotion implements Part {
  readonly writes = 'control';
  readonly #context: Context;
  readonly #room = new RoomHabits();
  readonly #playbacks = new Map<Member, Playback>();
  readonly #queriesLeft = new Map<Member, number>();
  #queryAtMs = Infinity;

  constructor(context: Context) {
    registerKinds(MOTION_KINDS);
    this.#context = context;
    this.#askEveryone(-Infinity);
  }

  poseOf(userId: string, nowMs: number): Pose | undefined {
    const member = this.#context.roster.members.get(userId);
    return member && this.#playbacks.get(member)?.poseAt(nowMs);
  }

  handleRecords(records: FrameRecord[], from: Member, nowMs: number): void {
    const record = records.find((record) => record.type === 'motion');
    if (!record) return;
    const playback = this.#playbacks.get(from);
    if (!playback || playback.hasLostTrack(record, nowMs))
      this.#playbacks.set(from, new Playback(record, this.#room, nowMs));
    else if (!playback.handleRecord(record, this.#playbacks.size, nowMs)) return;
    this.#queriesLeft.delete(from);
  }

  /** We may have been frozen for so long that the stamps we then read had wrapped round. */
  handlePairing(member: Member, nowMs: number): void {
    this.#playbacks.get(member)?.doubt();
    this.#ask(member, nowMs + QUERIES.firstPauseMs);
  }

  handleResume(member: Member, nowMs: number): void {
    this.#ask(member, nowMs);
  }

  handleConnect(_downtimeMs: number, nowMs: number): void {
    this.#askEveryone(nowMs + QUERIES.firstPauseMs);
  }

  /** They may come back anywhere, and must not glide there. */
  handleAway(member: Member): void {
    this.handleRemoval(member);
  }

  handleRemoval(member: Member): void {
    this.#playbacks.delete(member);
    this.#queriesLeft.delete(member);
  }

  writeAtMs(): number {
    return this.#queriesLeft.size > 0 ? this.#queryAtMs : Infinity;
  }

  fill(frame: FrameBuilder): void {
    if (frame.atMs < this.writeAtMs()) return;
    const unheard = [...this.#queriesLeft];
    const aliases = unheard.length > MAX_QUERIED ? [] : unheard.map(([{ alias }]) => alias);
    if (!frame.add([{ type: 'motion-query', aliases }])) return;
    for (const [member, left] of unheard) {
      if (left > 1) this.#queriesLeft.set(member, left - 1);
      else this.#queriesLeft.delete(member);
    }
    const written = QUERIES.count - Math.max(0, ...this.#queriesLeft.values());
    this.#queryAtMs = frame.atMs + QUERIES.firstPauseMs * QUERIES.growth ** written;
  }

  #askEveryone(atMs: number): void {
    for (const member of this.#context.roster.members.values()) this.#ask(member, atMs);
  }

  #ask(member: Member, atMs: number): void {
    this.#queryAtMs = Math.min(this.writeAtMs(), atMs);
    this.#queriesLeft.set(member, QUERIES.count);
  }
}
