import type { Channel } from '../channel/channel.ts';
import type { FrameBuilder } from '../frame-builder.ts';
import { BASE_LANES, LONG_FRAME_DIGITS, PROFILES } from '../limits.ts';
import type { Context, Part } from '../part.ts';
import type { Payload } from '../payload.ts';
import type { Member } from '../roster/contact.ts';
import { Addressee, type Copy, readerOf } from './addressee.ts';
import { type Audience, type AudienceRules, findAudiences, isKeepingUp, shouldWait } from './audiences.ts';
import { PieceCutter } from './piece-cutter.ts';
import { repeatPlaces, repeatShortPiece, writeOwed } from './write-owed.ts';

/** New pieces go ahead of a lost one for this long, so that one repeat serves all who turn out to lack it. */
const REPAIR_AFTER_PIECES = 16;
/** However much some readers lose, the others get a new piece in every fourth frame. */
const MOST_REPAIR_FRAMES_IN_A_ROW = 3;
/** An audience gets a turn for each member, up to this, so that a straggler takes little from those who have much to get. */
const MOST_TURNS_IN_A_ROW = 4;

/** Writes once what stands next in several users' outboxes. Their channels see to the rest. */
export class PieceWriter implements Part, AudienceRules {
  readonly writes = 'data';
  readonly #context: Context;
  readonly #cutter: PieceCutter;
  readonly #addressees = new Map<Member, Addressee>();
  /** In order of waiting, which is what makes the turns fair. */
  readonly #busy = new Set<Addressee>();
  readonly #orders = new WeakMap<Payload, number>();
  #payloadCount = 0;
  #repairFrames = 0;

  constructor(context: Context) {
    this.#context = context;
    const isPlaced = (run: number) =>
      [...this.#addressees.values()].some(({ placedRun }) => placedRun === run);
    this.#cutter = new PieceCutter(context, isPlaced);
  }

  /** For each channel that is given a message for several. */
  add(channel: Channel, payload: Payload): void {
    const addressee = this.#addressees.get(channel.member) ?? new Addressee(channel);
    this.#addressees.set(channel.member, addressee);
    this.#busy.add(addressee);
    if (!this.#orders.has(payload)) this.#orders.set(payload, this.#payloadCount++);
  }

  groupOf({ channel }: Addressee): string {
    const { longFrames, lanes } = channel.member.capabilities;
    const isRoomy = this.#context.profile.valueDigits > PROFILES.scratch.valueDigits;
    return isRoomy ? `${longFrames} ${lanes > BASE_LANES}` : '';
  }

  orderOf(payload: Payload): number {
    return this.#orders.get(payload) ?? -1;
  }

  writeAtMs(): number {
    if (this.#busy.size === 0) return Infinity;
    const present = this.#present();
    const isOwed = present.some(
      ({ channel, isPlaceInDoubt }) => channel.sender.hasLostPiece || isPlaceInDoubt,
    );
    return isOwed || this.#nextAudience(present) ? -Infinity : Infinity;
  }

  fill(frame: FrameBuilder): void {
    if (this.#busy.size === 0) return;
    const present = this.#present();
    const usedDigits = frame.digits.length;
    // Repairs for those whom an audience has left behind take no more than every other frame from it.
    const waiting = this.#repairFrames > 0 ? this.#nextAudience(present)?.audience.members : undefined;
    const mayRepair = (addressee: Addressee): boolean =>
      this.#repairFrames < MOST_REPAIR_FRAMES_IN_A_ROW && (waiting?.includes(addressee) ?? true);
    const isUrgent = ({ piece, writes, addressee }: Copy): boolean =>
      writes === 0 || (mayRepair(addressee) && piece.order < this.#cutter.count - REPAIR_AFTER_PIECES);
    const countBefore = this.#cutter.count;
    const hasRoom = writeOwed(this.#context, frame, present, isUrgent) && this.#writeNew(frame, present);
    if (hasRoom && writeOwed(this.#context, frame, present, () => true)) repeatPlaces(frame, present);
    if (frame.digits.length === usedDigits) {
      frame.overflowed ||= !hasRoom;
      return;
    }
    frame.overflowed = false;
    this.#repairFrames = this.#cutter.count > countBefore ? 0 : this.#repairFrames + 1;
    // Between audiences, a frame of repairs counts as a turn.
    if (this.#repairFrames > 0 && findAudiences(present, this).length > 1)
      this.#endTurn(present.filter(({ channel }) => channel.sender.hasLostPiece));
  }

  fillSpareRoom(frame: FrameBuilder): void {
    if (this.#busy.size > 0) repeatShortPiece(this.#context, frame, this.#present());
  }

  handlePairing(member: Member): void {
    this.#addressees.get(member)?.handleNewPairing();
  }

  handleRemoval(member: Member): void {
    this.#busy.delete(this.#addressees.get(member) as Addressee);
    this.#addressees.delete(member);
  }

  #endTurn(served: Addressee[]): void {
    for (const addressee of served) if (this.#busy.delete(addressee)) this.#busy.add(addressee);
  }

  #present(): Addressee[] {
    for (const addressee of this.#busy) if (addressee.channel.isIdle) this.#busy.delete(addressee);
    return [...this.#busy].filter(({ channel }) => !channel.member.isAway);
  }

  #nextAudience(
    present: Addressee[],
    frame?: FrameBuilder,
  ): { audience: Audience; all: Audience[] } | undefined {
    const all = findAudiences(present, this);
    const isInReach = ({ members }: Audience): boolean => frame?.reaches(readerOf(members)) ?? true;
    const audience = all.find((each) => !shouldWait(each, all, present, this) && isInReach(each));
    return audience && { audience, all };
  }

  /** Returns whether all fitted. */
  #writeNew(frame: FrameBuilder, present: Addressee[]): boolean {
    for (let next = this.#nextAudience(present, frame); next; next = this.#nextAudience(present, frame)) {
      const { members } = next.audience;
      const turns = next.all.length > 1 && isKeepingUp(next.audience) ? 1 : MOST_TURNS_IN_A_ROW;
      const piece = this.#cutter.cut(next.audience, next.all, frame);
      if (!piece) return false;
      this.#endTurn(members.slice(0, Math.ceil(members.length / turns)));
      if (!writeOwed(this.#context, frame, members, (copy) => copy.piece === piece)) return false;
      // Its length was chosen as all that one write should put on the link.
      if (piece.record.digits.length >= LONG_FRAME_DIGITS) break;
    }
    return true;
  }
}
