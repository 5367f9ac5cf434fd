import { LruMap } from '../../common/lru-map.ts';
import type { FrameBuilder } from '../frame-builder.ts';
import { MAX_CANDIDATES, MAX_USERS } from '../limits.ts';
import type { Context, Part } from '../part.ts';
import type { Member } from '../roster/contact.ts';
import { FRAME_COUNT_MODULUS, KIND, type RecordKind, WIDTH } from '../wire/fields.ts';
import type { Frame } from '../wire/frame.ts';

export type MissedRecord = { type: 'missed'; to: number };

/** Finds loss in the gaps between the counts of a user's frames, and tells the user, who cannot see them. */
export class LossSigns implements Part {
  readonly writes = 'control';
  readonly #context: Context;
  readonly #countByAlias = new LruMap<number, number>(MAX_USERS + MAX_CANDIDATES);
  readonly #untold = new WeakSet<Member>();

  constructor(context: Context) {
    this.#context = context;
  }

  handleFrame({ from, count, records }: Frame): void {
    const { roster, link } = this.#context;
    // The classic link counts its two kinds of frame apart.
    if (link.hasOneRecipient) return;
    const lastCount = this.#countByAlias.get(from);
    this.#countByAlias.set(from, count);
    const member = roster.memberAt(from);
    if (!member) return;
    const hasGap = lastCount !== undefined && count !== (lastCount + 1) % FRAME_COUNT_MODULUS;
    const isTold = records.some((record) => record.type === 'missed' && record.to === roster.self.alias);
    member.loss.handleFrame(hasGap || isTold);
    if (hasGap) this.#untold.add(member);
    else if (member.loss.level === 'none') this.#untold.delete(member);
  }

  /** Only beside an acknowledgement, so that the reports do not grow with the room. */
  fillSpareRoom(frame: FrameBuilder): void {
    for (const record of [...frame.records]) {
      const member = record.type === 'ack' && this.#context.roster.memberAt(record.to);
      if (
        member &&
        this.#untold.has(member) &&
        frame.add([{ type: 'missed', to: member.alias }], member.capabilities)
      )
        this.#untold.delete(member);
    }
  }
}

export const missedKind: RecordKind<MissedRecord> = {
  type: 'missed',
  codes: [KIND.missed],
  part: LossSigns,
  encode: ({ to }) => `${to}`,
  decode: (body) => ({ type: 'missed', to: body.fullNumber(WIDTH.alias) }),
  watch({ to: alias }, writer) {
    const to = writer.room.partyAt(alias);
    writer.report('missed', `missed a frame from ${to.name}`, { to });
  },
};
