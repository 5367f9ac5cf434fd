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

export const areTwins = (one: Member, other: Member): boolean =>
  one !== other && one.resumeTag !== undefined && one.resumeTag === other.resumeTag;

/** The users who have gone for good, by their resume tags, so that a late successor is still known for one. */
export class Predecessors {
  readonly #byTag = new LruMap<string, User>(MAX_USERS);

  add({ resumeTag, user }: Member): void {
    if (resumeTag) this.#byTag.set(resumeTag, user);
  }

  take({ resumeTag = '', user }: Member): User | undefined {
    const predecessor = this.#byTag.get(resumeTag);
    this.#byTag.delete(resumeTag);
    return predecessor?.id === user.id ? undefined : predecessor;
  }
}
