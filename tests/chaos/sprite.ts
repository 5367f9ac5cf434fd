import type { Data } from '../../peer/index.ts';
import type { BlocksPlayer } from '../scratch/players.ts';
import type { World } from '../sim/world.ts';
import { Participant } from './participant.ts';

const LOOK_EVERY_MS = 100;
/** As a packaged page does. */
const LONGEST_RECONNECT_MS = 31_000;

/** A project in the real scratch-vm. Blocks have no events or promises, so its lists are looked at often. */
export class Sprite extends Participant {
  /** A message waits in its inbox until the scripts for the one before have run. */
  readonly readsAtOnce = false;
  isDead = false;
  /** Each is dropped once it returns true. */
  readonly #lookers = new Set<() => unknown>();

  constructor(
    readonly world: World,
    readonly name: string,
    readonly player: BlocksPlayer,
  ) {
    super();
    player.project.reconnectMs = () => LONGEST_RECONNECT_MS * world.random() ** 3;
    this.#look();
  }

  get id() {
    return String(this.player.id);
  }

  get listedIds() {
    return this.player.userIds;
  }

  get isAwake() {
    return !this.isDead && this.id !== '' && this.wakesAtMs.every((atMs) => atMs < this.world.nowMs);
  }

  /** As of its last frame. */
  get clockMs() {
    return 1000 * this.player.project.read('shared clock');
  }

  get motion() {
    const { project } = this.player;
    return {
      set({ x, y, direction, costume, numbers }) {
        project.call('share my numbers %s %s %s', ...numbers);
        project.call('share my position x: %s y: %s direction: %s costume: %s', x, y, direction, costume);
      },
      get: (id: string) => {
        const lists = ['x', 'y', 'direction', 'costume', 'number 1', 'number 2', 'number 3'];
        const row = lists.map((name) => project.read(`user ${name}`)[this.listedIds.indexOf(id)] ?? '');
        const [x, y, direction, costume, ...numbers] = row.map((item) => Number(item) + 0);
        return row[0] === '' ? undefined : { x, y, direction, costume, numbers };
      },
    };
  }

  override canRead(data: Data) {
    return typeof data === 'string' && /^[ -~]*$/.test(data);
  }

  lookUntil(isDone: () => unknown) {
    this.#lookers.add(isDone);
  }

  keepLooking(look: () => void) {
    this.lookUntil(() => void look());
  }

  /** Its scripts do not run while it is frozen. */
  after(delayMs: number, action: () => void) {
    this.world.clock.after(delayMs, () => {
      if (this.isAwake) action();
      else if (!this.isDead) this.after(LOOK_EVERY_MS, action);
    });
  }

  freeze(durationMs: number) {
    this.wakesAtMs.push(this.world.nowMs + durationMs);
    this.player.project.freeze(durationMs);
  }

  kill() {
    this.player.project.kill();
    this.isDead = true;
    this.endedAtMs = this.world.nowMs;
  }

  #look() {
    for (const isDone of this.#lookers) if (isDone()) this.#lookers.delete(isDone);
    if (!this.isDead) this.world.clock.after(LOOK_EVERY_MS, () => this.#look());
  }
}
