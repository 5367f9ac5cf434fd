import type { LinkName } from '../limits.ts';
import { withoutCrc } from '../wire/digits.ts';

export const LANE_VARIABLES: readonly string[] = Array.from({ length: 8 }, (_, i) => `☁ lane ${i + 1}`);

export const CLASSIC = {
  lock: '☁ sender and timestamp',
  message: '☁ message',
  type: '☁ message type',
  seqno: '☁ message seqno',
  recipient: '☁ recipient',
  ack: '☁ ack',
} as const;

export const LINK_VARIABLES: Record<LinkName, readonly string[]> = {
  lanes: LANE_VARIABLES,
  classic: Object.values(CLASSIC),
};

/** No server that we know of allows more. */
const MAX_REMEMBERED_NAMES = 256;

/** Which variables a room already has, and whether that leaves room for our link. */
export class RoomVariables {
  readonly #link: LinkName;
  readonly #limit: number;
  readonly #names = new Set<string>();
  /** A game may well have a `☁ message` of its own, so names alone do not show the classic link. */
  #hasClassicValue = false;

  constructor(link: LinkName, limit: number) {
    this.#link = link;
    this.#limit = limit;
  }

  add(name: string, value: string): void {
    this.#hasClassicValue ||=
      name === CLASSIC.lock || (name === CLASSIC.ack && withoutCrc(value) !== undefined);
    if (this.#names.size < MAX_REMEMBERED_NAMES) this.#names.add(name);
  }

  /** Whether a write to it can succeed. */
  allows(name: string): boolean {
    return this.#names.has(name) || this.#names.size < this.#limit;
  }

  /**
   * Why our link cannot work here, if it cannot. A lanes peer writes once before it can know the room,
   * and may leave a lane behind, so a room is the lanes link's only if that has more variables in it.
   */
  obstacle(): string | undefined {
    const other: LinkName = this.#link === 'lanes' ? 'classic' : 'lanes';
    const countOf = (link: LinkName): number => LINK_VARIABLES[link].filter((n) => this.#names.has(n)).length;
    const owner = this.#hasClassicValue && countOf('classic') >= countOf('lanes') ? 'classic' : 'lanes';
    if (owner === other && countOf(other) > 0) {
      return `This room is in use by the ${other} link, and a room speaks only one. Join with link "${other}", or choose another room.`;
    }
    const needed = LINK_VARIABLES[this.#link].length;
    const foreign = this.#names.size - countOf(this.#link);
    if (foreign + needed <= this.#limit) return undefined;
    return `This room already has ${foreign} other cloud variables, and the ${this.#link} link needs ${needed} of the ${this.#limit} that a room may have. Choose another room, delete some variables, or use the turbowarp profile on a server that allows more.`;
  }
}
