import type { Position } from '../channel/outbox.ts';
import { packedLength } from '../codec/packed.ts';
import type { Payload } from '../payload.ts';
import type { Addressee } from './addressee.ts';
import { COPY_OVERHEAD_BYTES } from './cost.ts';

/** Even a short message waits for a user who has no more than this to be written first. */
const SHORT_WAIT_DIGITS = 600;
/** Raising it lets a straggler catch up with a busier writer, and the others lag more meanwhile. */
const KEEPING_UP_DIGITS = 2400;

/** Users whose streams have all come to the same digits. */
export interface Audience extends Position {
  readonly members: Addressee[];
  readonly group: string;
}

export interface AudienceRules {
  /** Users who would slow the others are in a group apart. */
  groupOf(addressee: Addressee): string;
  orderOf(payload: Payload): number;
}

/** Everyone who could be given a piece now, by where they have come to. */
export function findAudiences(addressees: Addressee[], rules: AudienceRules): Audience[] {
  const audiences: Audience[] = [];
  for (const addressee of addressees) {
    const position = addressee.channel.outbox.sharedPosition;
    if (!position || !addressee.hasRoom) continue;
    const { payload, offset, digits } = position;
    const group = rules.groupOf(addressee);
    const audience = audiences.find(
      (each) =>
        each.payload === payload && each.offset === offset && each.digits === digits && each.group === group,
    );
    if (audience) audience.members.push(addressee);
    else audiences.push({ payload, offset, digits, group, members: [addressee] });
  }
  // The quickest reader sets the pace, which is then that of our own link.
  return audiences.filter(({ members }) => members.some(({ channel }) => !channel.sender.isCongested));
}

/** Whether so little waits for it that it can spare turns. What waits meanwhile is bundled, and takes fewer. */
export function isKeepingUp({ members: [first], digits, offset }: Audience): boolean {
  const payloads = first?.channel.outbox.sharedPayloads ?? [];
  const waitingBytes = payloads.reduce((sum, { bytes }) => sum + COPY_OVERHEAD_BYTES + bytes.length, 0);
  return (digits?.length ?? 0) - offset + packedLength(waitingBytes) < KEEPING_UP_DIGITS;
}

/**
 * Whether to let somebody catch up first, which is so when that takes fewer writes than a copy of the rest would.
 * It waits only for what can be written now, so never for a reader, and only for what is earlier, so never for itself.
 */
export function shouldWait(
  audience: Audience,
  all: Audience[],
  addressees: Addressee[],
  rules: AudienceRules,
): boolean {
  const { payload, offset, digits, group } = audience;
  const limitDigits = Math.max(
    SHORT_WAIT_DIGITS,
    (digits?.length ?? packedLength(payload.bytes.length)) - offset,
  );
  const isEarlier = (other: Audience): boolean =>
    other.payload === payload ? other.offset < offset : rules.orderOf(other.payload) < rules.orderOf(payload);
  const movers = [
    ...all.filter(isEarlier).flatMap(({ members }) => members),
    ...addressees.filter(({ channel }) => channel.outbox.hasDigits && channel.sender.canCut),
  ];
  return movers.some(
    (mover) => rules.groupOf(mover) === group && mover.channel.outbox.reaches(payload, limitDigits - offset),
  );
}
