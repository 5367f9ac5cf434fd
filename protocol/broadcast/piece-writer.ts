import type { Channel } from '../channel/channel.ts';
import type { FrameBuilder } from '../frame-builder.ts';
import { PROFILES } from '../limits.ts';
import type { Context, Part } from '../part.ts';
import type { Payload } from '../payload.ts';
import type { Member } from '../roster/contact.ts';
import { WIDTH } from '../wire/fields.ts';
import { Addressee, type Copy, type Piece } from './addressee.ts';
import { type Audience, type AudienceRules, findAudiences, shouldWait } from './audiences.ts';
import { PieceCutter } from './piece-cutter.ts';
import { entryRoom, pieceRoom } from './sizes.ts';

/** New pieces go ahead of a lost one for this long, so that one repeat serves all who turn out to lack it. */
const REPAIR_AFTER_PIECES = 16;
/** However much some readers lose, the others get a new piece in every fourth frame. */
const MOST_REPAIR_FRAMES_IN_A_ROW = 3;
/** A piece no longer than this is repeated in each frame of its places, so that a reader needs just one frame. */
const SHORT_PIECE_DIGITS = 50;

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
    if (!channel.member.capabilities.readsPieces) return;
    const addressee = this.#addressees.get(channel.member) ?? new Addressee(channel);
    this.#addressees.set(channel.member, addressee);
    this.#busy.add(addressee);
    if (!this.#orders.has(payload)) this.#orders.set(payload, this.#payloadCount++);
  }

  takesLongFrames({ channel }: Addressee): boolean {
    return (
      channel.member.capabilities.longFrames &&
      this.#context.profile.valueDigits > PROFILES.scratch.valueDigits
    );
  }

  orderOf(payload: Payload): number {
    return this.#orders.get(payload) ?? -1;
  }

  writeAtMs(): number {
    if (this.#busy.size === 0) return Infinity;
    const present = this.#present();
    const isOwed = present.some(({ channel }) => channel.sender.hasLostPiece);
    return isOwed || this.#nextAudience(present) ? -Infinity : Infinity;
  }

  fill(frame: FrameBuilder): void {
    if (this.#busy.size === 0) return;
    const present = this.#present();
    const usedDigits = frame.digits.length;
    const mayRepair = this.#repairFrames < MOST_REPAIR_FRAMES_IN_A_ROW;
    const isUrgent = ({ piece, isSent }: Copy): boolean =>
      !isSent || (mayRepair && piece.order < this.#cutter.count - REPAIR_AFTER_PIECES);
    const countBefore = this.#cutter.count;
    const hasRoom = this.#writeOwed(frame, present, isUrgent) && this.#writeNew(frame, present);
    if (hasRoom) this.#writeOwed(frame, present, () => true);
    if (frame.digits.length === usedDigits) {
      frame.overflowed ||= !hasRoom;
      return;
    }
    frame.overflowed = false;
    this.#repairFrames = this.#cutter.count > countBefore ? 0 : this.#repairFrames + 1;
  }

  handlePairing(member: Member): void {
    this.#addressees.get(member)?.handleNewPairing();
  }

  handleRemoval(member: Member): void {
    this.#busy.delete(this.#addressees.get(member) as Addressee);
    this.#addressees.delete(member);
  }

  #present(): Addressee[] {
    for (const addressee of this.#busy) if (addressee.channel.isIdle) this.#busy.delete(addressee);
    return [...this.#busy];
  }

  #nextAudience(present: Addressee[]): { audience: Audience; all: Audience[] } | undefined {
    const all = findAudiences(present, this);
    const audience = all.find((each) => !shouldWait(each, all, present, this));
    return audience && { audience, all };
  }

  /** Returns whether all fitted, as does `#writeOwed`. */
  #writeNew(frame: FrameBuilder, present: Addressee[]): boolean {
    for (let next = this.#nextAudience(present); next; next = this.#nextAudience(present)) {
      const { members } = next.audience;
      const piece = this.#cutter.cut(next.audience, next.all, frame);
      if (!piece) return false;
      for (const member of members) if (this.#busy.delete(member)) this.#busy.add(member);
      if (!this.#writeOwed(frame, members, (copy) => copy.piece === piece)) return false;
    }
    return true;
  }

  #writeOwed(frame: FrameBuilder, addressees: Addressee[], isWanted: (copy: Copy) => boolean): boolean {
    const owed = addressees.flatMap(({ owedCopies }) => owedCopies);
    const pieces = [...new Set(owed.filter(isWanted).map(({ piece }) => piece))].sort(
      (a, b) => a.order - b.order,
    );
    const copiesOf = (piece: Piece): Copy[] => owed.filter((copy) => copy.piece === piece);
    return pieces.every((piece) => this.#write(frame, piece, copiesOf(piece)));
  }

  /** Writes the places that these users lack, and then the piece. Returns whether all of them were served. */
  #write(frame: FrameBuilder, { record, reader }: Piece, copies: Copy[]): boolean {
    const { run, digits } = record;
    const isShort = digits.length <= SHORT_PIECE_DIGITS;
    const isPlaced = ({ addressee, isSent }: Copy): boolean =>
      addressee.hasPlace(run, isShort && isSent ? frame.atMs : undefined);
    const roomDigits = frame.room(reader);
    const keptDigits = isShort ? roomDigits - pieceRoom(roomDigits) + digits.length : 0;
    const entries = copies
      .filter((copy) => !isPlaced(copy))
      .slice(0, entryRoom(roomDigits - keptDigits, WIDTH.run))
      .map((copy) => copy.addressee.place(copy, frame.atMs));
    if (entries.length > 0) frame.add([{ type: 'places', run, entries }], reader);
    const served = copies.filter(isPlaced);
    if (served.length < (isShort ? 1 : copies.length) || !frame.add([record], reader)) {
      frame.overflowed = true;
      return false;
    }
    if (served.some(({ isSent }) => isSent)) {
      this.#context.stats.retries++;
      this.#context.trace('retry', `${served.length} did not acknowledge a piece: sending it again`);
    }
    for (const copy of served) {
      const { channel } = copy.addressee;
      channel.sender.handlePieceWritten(copy.segment, copy.isSent, frame.atMs);
      channel.member.suspicion.expectAnswer(frame.atMs);
      copy.isSent = true;
    }
    return served.length === copies.length;
  }
}
