import { BASE_LANES, type LinkName, MAX_LANES, PROFILES } from '../limits.ts';
import { openWrapping } from '../wire/frame.ts';

const EVERY_LANE = Array.from({ length: MAX_LANES }, (_, at) => `☁ lane ${at + 1}`);
const LANE_NUMBERS = new Map(EVERY_LANE.map((variable, at) => [variable, at + 1]));

export const laneVariable = (number: number): string => EVERY_LANE[number - 1] as string;
export const laneNumberOf = (variable: string): number | undefined => LANE_NUMBERS.get(variable);

/** The lanes that every room needs. A crowd may add more. */
export const LANE_VARIABLES: readonly string[] = EVERY_LANE.slice(0, BASE_LANES);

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

/** The one variable that a peer writes to before it can know the room. */
const FIRST_VARIABLE: Record<LinkName, string> = { lanes: LANE_VARIABLES[0] as string, classic: CLASSIC.ack };
/** One in which 0 means nothing to anyone. */
const SECOND_VARIABLE: Record<LinkName, string> = {
  lanes: LANE_VARIABLES[1] as string,
  classic: CLASSIC.lock,
};

/** Which variables a room already has, and whether that leaves room for our link. */
export class RoomVariables {
  /** How many variables the room may have. */
  limit: number;
  /** Those that are no lanes. */
  foreignCount = 0;
  /** Whether the server has been seen to pass on a value that Scratch would drop. */
  hasHeldLongValue = false;
  readonly #link: LinkName;
  readonly #other: LinkName;
  /** Whether each one's first value was a frame. A game may well have a `☁ message` or an `☁ ack` of its own. */
  readonly #names = new Map<string, boolean>();
  readonly #seenSinceConnect = new Set<string>();
  readonly #written = new Set<string>();

  constructor(link: LinkName, limit: number) {
    this.#link = link;
    this.#other = link === 'lanes' ? 'classic' : 'lanes';
    this.limit = limit;
  }

  handleConnect(): void {
    this.#seenSinceConnect.clear();
  }

  handleOwnWrite(name: string): void {
    this.#written.add(name);
  }

  /** Returns whether the value is surely live: a variable's first on each socket may be a stored one. */
  handleValue(name: string, value: string): boolean {
    this.hasHeldLongValue ||= value.length > PROFILES.scratch.valueDigits;
    if (this.#seenSinceConnect.has(name)) return true;
    if (!this.#names.has(name)) {
      if (this.#names.size === MAX_REMEMBERED_NAMES) return false;
      this.#names.set(name, openWrapping.unwrap(value) !== 'junk');
      if (!laneNumberOf(name)) this.foreignCount++;
    }
    this.#seenSinceConnect.add(name);
    return false;
  }

  has(name: string): boolean {
    return this.#names.has(name);
  }

  /** Whether a write to it can succeed. */
  allows(name: string): boolean {
    return this.#names.has(name) || this.#names.size < this.limit;
  }

  /** Why our link cannot work here, if it cannot. The room is the link's that has more variables in it. */
  obstacle(): string | undefined {
    const other = this.#other;
    if (this.#countOf(other) > this.#countOf(this.#link)) {
      return `This room is in use by the ${other} link, and a room speaks only one. Join with link "${other}", or choose another room.`;
    }
    const ours = LINK_VARIABLES[this.#link];
    // A crowd's extra lanes can take a room past our profile's limit, but they come after the eight that we need.
    if (ours.every((name) => this.#names.has(name))) return undefined;
    // Lanes can do without one that a refused classic peer has taken.
    const isSpared = (name: string): boolean => name === CLASSIC.ack && !!this.#names.get(name);
    const foreign = [...this.#names.keys()].filter((name) => !ours.includes(name) && !isSpared(name)).length;
    if (foreign + ours.length <= this.limit) return undefined;
    return `This room already has ${foreign} other cloud variables, and the ${this.#link} link needs ${ours.length} of the ${this.limit} that a room may have. Choose another room, delete some variables, or use the turbowarp profile on a server that allows more.`;
  }

  /** For a refused peer: the variable that only a hello like its own has made, if there is one. */
  leftover(): string | undefined {
    const first = FIRST_VARIABLE[this.#link];
    const isFromHello = this.#names.get(first) ?? this.#written.has(first);
    return isFromHello && this.#countOf(this.#link) <= Number(this.#names.has(first)) ? first : undefined;
  }

  /** For a peer that has joined: a variable to make, if a refused peer's leftover has given its link as many as ours. */
  tieBreaker(): string | undefined {
    const second = SECOND_VARIABLE[this.#link];
    if (!this.#names.has(FIRST_VARIABLE[this.#other]) || this.#written.has(second)) return undefined;
    const isTied = this.#countOf(this.#other) === 1 && this.#countOf(this.#link) <= 1;
    return isTied && !this.#names.has(second) && this.allows(second) ? second : undefined;
  }

  #countOf(link: LinkName): number {
    const isUsed = link === 'lanes' || this.#names.has(CLASSIC.lock) || this.#names.get(CLASSIC.ack);
    return isUsed ? LINK_VARIABLES[link].filter((name) => this.#names.has(name)).length : 0;
  }
}
