import { BASE_LANES } from '../limits.ts';
import { type Announced, lanesRead } from '../wire/capabilities.ts';
import { distance, drawNumber } from '../wire/digits.ts';
import { WIDTH } from '../wire/fields.ts';
import type { FrameRecord } from '../wire/records.ts';
import { type HelloRecord, PURPOSE } from './records.ts';

const FIRST_EPOCH = 10 ** (WIDTH.epoch - 1);
const EPOCH_COUNT = 9 * FIRST_EPOCH;

/** A hello is repeated after these pauses, in case it is lost. */
export const HELLO_PAUSES_MS = [150, 850];

export interface Identity extends Pick<HelloRecord, 'id' | 'name' | 'reads' | 'limitBytes'> {
  announced: Announced;
}

export function drawId(random: () => number): string {
  return `${drawNumber(WIDTH.id - 9, random)}${String(drawNumber(10, random)).slice(1)}`;
}

export function epochAfter(epoch: number, steps: number): number {
  return FIRST_EPOCH + ((epoch - FIRST_EPOCH + steps) % EPOCH_COUNT);
}

export function isLaterEpoch(epoch: number, than: number): boolean {
  return distance(than, epoch, EPOCH_COUNT) > 0;
}

/** How this peer presents itself to the room. */
export class Self {
  readonly identity: Identity;
  resumeTag: string | undefined;
  alias: number;
  /** Moves on whenever we forget someone or may have missed something, so an echo of it cannot be old. */
  epoch: number;
  announcedAtMs = -Infinity;
  helloDueAtMs = Infinity;
  readonly #random: () => number;
  #pausesMs: number[] = [];

  constructor(identity: Identity, random: () => number) {
    this.identity = identity;
    this.#random = random;
    this.alias = drawNumber(WIDTH.alias, random);
    this.epoch = drawNumber(WIDTH.epoch, random);
  }

  nextEpoch(): number {
    this.epoch = epochAfter(this.epoch, 1);
    return this.epoch;
  }

  redrawAlias(isTaken: (alias: number) => boolean, nowMs: number): void {
    const old = this.alias;
    while (this.alias === old || isTaken(this.alias)) this.alias = drawNumber(WIDTH.alias, this.#random);
    this.nextEpoch();
    this.announce(nowMs);
  }

  announce(nowMs: number, pausesMs = HELLO_PAUSES_MS): void {
    this.announcedAtMs = nowMs;
    this.helloDueAtMs = nowMs;
    this.#pausesMs = [...pausesMs];
  }

  /** For when someone who should be here has not answered. */
  repeatHello(atMs: number): void {
    this.helloDueAtMs = Math.min(this.helloDueAtMs, atMs);
  }

  handleHelloWritten(nowMs: number): void {
    if (nowMs >= this.helloDueAtMs) this.helloDueAtMs = nowMs + (this.#pausesMs.shift() ?? Infinity);
  }

  hello(purpose: number = PURPOSE.hello): HelloRecord {
    const { id, name, reads, limitBytes } = this.identity;
    return { type: 'hello', purpose, epoch: this.epoch, id, name, reads, limitBytes };
  }

  /** What goes with greetings, so that whoever lists us knows it from the start. */
  introduction(): FrameRecord[] {
    const { announced } = this.identity;
    const tag = this.resumeTag;
    const records: FrameRecord[] = [this.hello()];
    if (Object.values(announced).some(Boolean)) records.push({ type: 'capabilities', ...announced });
    if (tag) records.push({ type: 'resume', tag });
    return records;
  }

  /** A stranger who greeted us without knowing this would do so in lanes that we never read. */
  get readsFewLanes(): boolean {
    return lanesRead(this.identity.announced.readsLanes) < BASE_LANES;
  }

  /** What names us in a frame with no greetings. */
  signature(): FrameRecord[] {
    return this.readsFewLanes ? this.introduction() : [this.hello()];
  }
}
