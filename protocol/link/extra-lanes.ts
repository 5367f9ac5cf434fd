import { BASE_LANES, MAX_LANES, PROFILES } from '../limits.ts';
import { Lane, pickFrom } from './lane.ts';
import type { LinkParts } from './link.ts';
import { laneVariable } from './variables.ts';

/** Places that are left for a project's own variables: in all, and beyond those that it has. */
const PROJECT_VARIABLES = 16;
const SPARE_VARIABLES = 8;
/** Lanes for each writer. With none to spare, the last to look for one would collide for long. */
const LANES_PER_WRITER = 1.25;
/** Each try may cost a socket, on a server that has no place for the variable. */
const TRIES_WITHOUT_NEWS = 3;
const TRY_PAUSE_MS = 300;
const GIVEN_UP_MS = 60_000;
/** By then, a peer who claimed the lane would have written there again. */
const PASSED_MS = 250;
const NOTICE_PAUSE_MS = 20_000;

/**
 * The lanes past the eighth, which a crowd adds. No write is acknowledged, so whoever makes a lane cannot know
 * that the server took it. A lane is therefore claimed only by those who have read a frame in it.
 */
export class ExtraLanes {
  /** In which we have read a frame. */
  readonly known: Lane[] = [];
  readonly #parts: LinkParts;
  readonly #tried = new Set<number>();
  #tries = 0;
  #triedAtMs = -Infinity;
  #noticedAtMs = -Infinity;

  constructor(parts: LinkParts) {
    this.#parts = parts;
  }

  add(number: number): Lane {
    const lane = new Lane(laneVariable(number), number);
    this.known.push(lane);
    this.known.sort((a, b) => a.number - b.number);
    this.#tries = 0;
    return lane;
  }

  vacant(nowMs: number): Lane[] {
    return this.known.filter((lane) => !lane.isKept(nowMs) && nowMs - lane.usedAtMs >= PASSED_MS);
  }

  /** A lane to make with this frame, if so many writers need more. */
  laneToMake(writers: number, nowMs: number): Lane | undefined {
    const { random } = this.#parts;
    const hasGivenUp = this.#tries >= TRIES_WITHOUT_NEWS;
    if (nowMs < this.#triedAtMs + (hasGivenUp ? GIVEN_UP_MS : TRY_PAUSE_MS)) return undefined;
    const last = Math.min(BASE_LANES + Math.ceil(writers * LANES_PER_WRITER), this.#lastAllowed);
    const missing = this.#missing(last);
    // The first eight come first: every peer must find them, however full the room gets.
    const choice = missing.filter((number) => number <= BASE_LANES || (missing[0] as number) > BASE_LANES);
    const number = pickFrom(choice, random);
    return number === undefined ? undefined : new Lane(laneVariable(number), number);
  }

  handleWrite({ number }: Lane, isMaking: boolean, nowMs: number): void {
    this.#tried.add(number);
    if (!isMaking || number <= BASE_LANES) return;
    this.#tries++;
    this.#triedAtMs = nowMs;
  }

  /** A server that has restarted may have lost what we made. */
  handleConnect(): void {
    this.#tried.clear();
  }

  /** For a peer that has to slow down for lack of lanes. */
  explainShortage(writers: number, nowMs: number): void {
    const { room, profile, notice } = this.#parts;
    if (profile.variables <= PROFILES.scratch.variables || nowMs < this.#noticedAtMs + NOTICE_PAUSE_MS)
      return;
    const lanes = BASE_LANES + this.known.length;
    const isRefused = this.#tries >= TRIES_WITHOUT_NEWS && nowMs > this.#triedAtMs + 10 * TRY_PAUSE_MS;
    const isFull = room.foreignCount > SPARE_VARIABLES && this.#missing(this.#lastAllowed).length === 0;
    if (!isRefused && !isFull) return;
    this.#noticedAtMs = nowMs;
    const cause = isFull
      ? `The room has ${room.foreignCount} other cloud variables. Delete some, or choose another room.`
      : 'The server takes no more variables, though the turbowarp profile says that it should. Check the profile.';
    notice(`${writers} peers are sharing ${lanes} lanes, so all have slowed down. ${cause}`);
  }

  /** The lanes up to that one which neither we nor anyone else has written. */
  #missing(last: number): number[] {
    if (last <= BASE_LANES) return [];
    const numbers = Array.from({ length: last }, (_, at) => at + 1);
    return numbers.filter(
      (number) => !this.#parts.room.has(laneVariable(number)) && !this.#tried.has(number),
    );
  }

  /** Every peer works out the same number, so that together they cannot pass the server's limit. */
  get #lastAllowed(): number {
    const { room, profile } = this.#parts;
    const reserved = Math.max(PROJECT_VARIABLES, room.foreignCount + SPARE_VARIABLES);
    return Math.min(profile.variables, MAX_LANES) - reserved;
  }
}
