import { type SharedMotion, sharedMotion } from '../../peer/games/index.ts';
import type { Data, Peer } from '../../peer/index.ts';
import type { Machine, World } from '../sim/world.ts';

/** Anyone in the room, whether it is a library peer or a project in blocks. */
export abstract class Participant {
  /** When it died or said its goodbye, or `Infinity` while it is leaving. */
  endedAtMs: number | undefined;
  /** When each of its pauses ends. */
  readonly wakesAtMs: number[] = [];
  /** Whether its application has a message by the time that the sender hears so. */
  abstract readonly readsAtOnce: boolean;
  abstract readonly id: string;
  abstract readonly name: string;
  abstract readonly listedIds: string[];
  abstract readonly isDead: boolean;
  abstract readonly motion: Pick<SharedMotion, 'get' | 'set'>;

  canRead(_data: Data) {
    return true;
  }

  /** On its own clock. */
  abstract after(delayMs: number, action: () => void): void;

  get label() {
    return `${this.name}/${this.id.slice(0, 4)}`;
  }
}

export class LibraryPeer extends Participant {
  readonly readsAtOnce = true;
  readonly peer: Peer;
  readonly id: string;
  readonly name: string;

  constructor(
    readonly world: World,
    readonly machine: Machine,
  ) {
    super();
    this.peer = machine.peer;
    this.id = this.peer.id;
    this.name = this.peer.name;
  }

  get listedIds() {
    return this.peer.users.map(({ id }) => id);
  }

  /** Not between a join that failed and the next. */
  get maySend() {
    return this.peer.status.state !== 'idle';
  }

  get motion() {
    return sharedMotion(this.peer);
  }

  get isDead() {
    return this.machine.isDead;
  }

  after(delayMs: number, action: () => void) {
    this.peer.clock.after(delayMs, action);
  }

  kill() {
    this.world.kill(this.peer);
    this.endedAtMs = this.world.nowMs;
  }

  /** Keeps trying until it is in. */
  async join() {
    await this.peer.join().catch((error) => {
      if (error.code === 'unreachable' || error.code === 'offline')
        this.peer.clock.after(1000, () => this.join());
      else if (error.code !== 'closed') throw error;
    });
  }

  async leave() {
    this.endedAtMs = Infinity;
    await this.peer.close();
    this.endedAtMs = this.world.nowMs;
  }
}
