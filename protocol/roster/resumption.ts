import { LruMap } from '../../common/lru-map.ts';
import { MAX_USERS } from '../limits.ts';
import { toUtf8 } from '../payload.ts';
import type { User } from '../user.ts';
import { drawNumber, pad } from '../wire/digits.ts';
import { KIND, type RecordKind } from '../wire/fields.ts';
import type { Member } from './contact.ts';

const TAG_DIGITS = 12;

export type ResumeRecord = { type: 'resume'; tag: string };

export type Sha256 = (bytes: Uint8Array) => Uint8Array;

/** What stands for a resume key on the wire. It differs from room to room. */
export function resumeTag(resumeKey: string, room: string, sha256: Sha256): string {
  const { buffer, byteOffset } = sha256(toUtf8(`cloudpost/resume/${room}\n${resumeKey}`));
  return pad(
    Number(new DataView(buffer, byteOffset).getBigUint64(0) % 10n ** BigInt(TAG_DIGITS)),
    TAG_DIGITS,
  );
}

export const drawResumeTag = (random: () => number): string => String(drawNumber(TAG_DIGITS, random));

export const resumeKind: RecordKind<ResumeRecord> = {
  type: 'resume',
  codes: [KIND.resume],
  encode: ({ tag }) => tag,
  decode: (body) => ({ type: 'resume', tag: body.digits(TAG_DIGITS) }),
  watch({ tag }, writer) {
    if (writer.isNews('resume', tag)) writer.report('resume', `has the resume tag ${tag}`, { tag });
  },
};

type Tagged = Pick<Member, 'resumeTag' | 'user'>;

export const mayReplace = ({ resumeTag, user, wasKnown }: Member, other: Tagged): boolean =>
  resumeTag !== undefined && resumeTag === other.resumeTag && user !== other.user && !wasKnown;

/** The users with resume tags who have gone for good, so that a late successor is still known for one. */
export class Predecessors {
  readonly #byId = new LruMap<string, Tagged>(MAX_USERS);

  add({ resumeTag, user }: Member): void {
    if (resumeTag) this.#byId.set(user.id, { resumeTag, user });
  }

  /** Returns whether it was one of them. */
  forget({ user }: Member): boolean {
    return this.#byId.delete(user.id);
  }

  take(newcomer: Member): User | undefined {
    const user = [...this.#byId.values()].findLast((other) => mayReplace(newcomer, other))?.user;
    if (user) this.#byId.delete(user.id);
    return user;
  }
}
