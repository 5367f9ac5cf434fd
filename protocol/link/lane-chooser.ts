import type { Reader } from '../frame-builder.ts';
import { BASE_LANES } from '../limits.ts';
import { lanesRead } from '../wire/capabilities.ts';
import { ExtraLanes } from './extra-lanes.ts';
import { Lane, pickFrom } from './lane.ts';
import type { LinkParts } from './link.ts';
import { LANE_VARIABLES } from './variables.ts';

/** A crowd is over when it has shrunk to this share of what began it. */
const CROWD_END = 0.75;
/** By then a long frame has been passed on, and would only slow the snapshots of those who join. */
const LONG_FRAME_LIFE_MS = 10_000;

export interface Choice {
  readonly lane: Lane;
  readonly purpose: 'use' | 'claim' | 'make';
}

/** Which lane is ours, and where a frame goes when none is. */
export class LaneChooser {
  /** Those of the first eight that we read. */
  readonly base: readonly Lane[];
  readonly extra: ExtraLanes;
  /** The last lane that we read. */
  readonly reach: number;
  /** The last lane of each kind of user who does not read them all, lowest first. */
  narrowReaches: number[] = [];
  own: Lane | undefined;
  readonly #parts: LinkParts;
  /** The lane that we last stepped off. */
  #second: Lane | undefined;
  #isCrowd = false;
  #wideUsers = 0;

  constructor(parts: LinkParts) {
    this.#parts = parts;
    this.reach = lanesRead(parts.roster.self.identity.announced.readsLanes);
    this.base = LANE_VARIABLES.slice(0, this.reach).map((variable, at) => new Lane(variable, at + 1));
    this.extra = new ExtraLanes(parts);
  }

  /** How many peers can write at full speed. */
  get capacity(): number {
    const { profile, roster } = this.#parts;
    if (this.#sharesLastLane) return Infinity;
    if (!this.#spreadsOut || this.extra.known.length === 0)
      return profile.writersPerVariable * this.base.length;
    // Those who read fewer lanes slow down among themselves.
    const narrowUsers = roster.members.size - this.#wideUsers;
    return profile.writersPerVariable * (BASE_LANES + this.extra.known.length) + narrowUsers;
  }

  /** A project in blocks sees only a variable's newest value, and so next to nothing of a shared lane. */
  reachOf({ lanes, longFrames }: Reader): number {
    return this.#sharesLastLane && !longFrames ? Math.min(lanes, BASE_LANES - 1) : lanes;
  }

  /** Call before each write. */
  survey(writers: number): void {
    const { profile, roster } = this.#parts;
    this.#isCrowd = writers > profile.writersPerVariable * BASE_LANES * (this.#isCrowd ? CROWD_END : 1);
    const reaches = new Set<number>();
    this.#wideUsers = 0;
    for (const { capabilities } of roster.members.values()) {
      const reach = this.reachOf(capabilities);
      if (reach > BASE_LANES) this.#wideUsers++;
      else reaches.add(reach);
    }
    this.narrowReaches = [...reaches].sort((a, b) => a - b);
  }

  choose(writers: number, nowMs: number): Choice {
    const { room, random } = this.#parts;
    if (this.own && !room.allows(this.own.variable)) this.own = undefined;
    if (this.#sharesLastLane) {
      this.own = undefined;
      return { lane: this.base.at(-1) as Lane, purpose: 'use' };
    }
    if (this.#spreadsOut && writers > this.capacity) this.extra.explainShortage(writers, nowMs);
    const usable = this.base.filter(({ variable }) => room.allows(variable));
    const free = usable.filter((lane) => lane.isFree(nowMs));
    const suits = this.#suitability(writers);
    const vacant = (): Lane[] => (this.#spreadsOut ? this.extra.vacant(nowMs) : free.filter(suits));
    const isSettled = this.own !== undefined && suits(this.own);
    const better = isSettled ? undefined : pickFrom(vacant(), random);
    if (better) return { lane: better, purpose: 'claim' };
    // Those who have a lane make some too, since a latecomer cannot claim one of its own making.
    if (this.#spreadsOut && (!isSettled || random() * writers < 1)) {
      const made = this.extra.laneToMake(Math.min(writers, this.#wideUsers + 1), nowMs);
      if (made) return { lane: made, purpose: 'make' };
    }
    this.#stepOffLongFrame(vacant, nowMs);
    if (this.own) return { lane: this.own, purpose: 'use' };
    const claimed = pickFrom(free, random);
    if (claimed) return { lane: claimed, purpose: 'claim' };
    // With none free we claim nothing, and spread our frames over all the lanes.
    const anyLane = pickFrom(this.#spreadsOut ? [...usable, ...this.extra.known] : usable, random);
    return { lane: anyLane ?? (this.base[0] as Lane), purpose: 'use' };
  }

  /** For one frame that must be within the first so many lanes. */
  chooseWithin(reach: number, nowMs: number): Lane {
    const { room, random } = this.#parts;
    const usable = this.base.slice(0, reach).filter(({ variable }) => room.allows(variable));
    const unkept = usable.filter((lane) => !lane.isKept(nowMs));
    // If most are kept, all visitors would meet in the few others.
    return pickFrom(2 * unkept.length >= usable.length ? unkept : usable, random) ?? (this.base[0] as Lane);
  }

  /** Where every write is passed on, a crowd needs no more variables: it only keeps clear of projects in blocks. */
  get #sharesLastLane(): boolean {
    return this.#isCrowd && this.#parts.profile.passesEveryWrite === true && this.reach >= BASE_LANES;
  }

  get #spreadsOut(): boolean {
    return this.#isCrowd && this.reach > BASE_LANES && this.#wideUsers > 0;
  }

  /** Our lane should be one that everyone reads if there are enough of those, and otherwise leave them to visitors. */
  #suitability(writers: number): (lane: Lane) => boolean {
    if (this.#spreadsOut) return ({ number }) => number > BASE_LANES;
    const fewest = Math.min(this.narrowReaches[0] ?? BASE_LANES, this.base.length);
    if (writers <= fewest || fewest === this.base.length) return ({ number }) => number <= fewest;
    return ({ number }) => number > fewest && number <= BASE_LANES;
  }

  /** On a slow uplink the next frame reaches the server just behind a long one, and in the same lane would replace it. */
  #stepOffLongFrame(vacant: () => Lane[], nowMs: number): void {
    const { roster, random } = this.#parts;
    const second = this.#second?.holder === roster.self.alias ? this.#second : undefined;
    const needsClearing = second?.holdsLongFrame && nowMs - second.usedAtMs > LONG_FRAME_LIFE_MS;
    if (!this.own || !(this.own.holdsLongFrame || needsClearing)) return;
    const others = vacant().filter((lane) => lane !== this.own);
    const next = second ?? (others.length > 2 ? pickFrom(others, random) : undefined);
    if (next) [this.own, this.#second] = [next, this.own];
  }
}
