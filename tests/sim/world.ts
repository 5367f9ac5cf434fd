import type { Faults } from '../../cloud-server/core/cloud.ts';
import { encodeLine } from '../../peer/client/cloud-messages.ts';
import { DEFAULT_ROOMS } from '../../peer/client/settings.ts';
import type { Clock, LinkName, ProfileName, SocketListener } from '../../peer/index.ts';
import { Machine, type MachineOptions } from './machine.ts';
import { seededRandom } from './random.ts';
import { SimulatedServer } from './server.ts';
import { Timeline } from './timeline.ts';

export type { Machine };

export interface WorldOptions {
  seed?: number;
  link?: LinkName;
  profile?: ProfileName;
  faults?: Faults;
}

export const LINKS = ['lanes', 'classic'] as const;

const DEFAULT_LIMIT_MS = 3_600_000;

/** Ticks run once every promise has had its turn, so awaiting one lets all async code catch up. */
const catchUp = () => new Promise((resolve) => process.nextTick(resolve));

export const names = (count: number) => Array.from({ length: count }, (_, index) => `peer${index + 1}`);

/** Whether each of these lists exactly the others. */
export function listsAgree(machines: Machine[]): boolean {
  if (!machines.every(({ peer }) => peer.users.length === machines.length - 1)) return false;
  const ids = new Set(machines.map(({ peer }) => peer.id));
  return machines.every(({ peer }) => peer.users.every(({ id }) => ids.has(id)));
}

/** Real peers and the real cloud core, on simulated time. The seed decides everything. */
export class World {
  readonly machines: Machine[] = [];
  readonly random: () => number;
  readonly server: SimulatedServer;
  readonly link: LinkName;
  readonly profile: ProfileName;
  readonly clock: Clock;
  /** Sees each machine as it is added. */
  onAdd = (_machine: Machine) => {};
  readonly #timeline = new Timeline();

  constructor({ seed = 1, link = 'lanes', profile = 'scratch', faults }: WorldOptions = {}) {
    const timeline = this.#timeline;
    this.random = seededRandom(seed);
    this.link = link;
    this.profile = profile;
    this.server = new SimulatedServer(timeline, { profile, faults: { seed, ...faults } });
    this.clock = {
      now: () => timeline.nowMs,
      after: (ms, callback) => timeline.at(timeline.nowMs + ms, callback),
    };
  }

  get nowMs(): number {
    return this.#timeline.nowMs;
  }

  add(name: string, options: MachineOptions = {}): Machine {
    const { link, profile } = this;
    const seed = Math.floor(this.random() * 2 ** 32);
    const machine = new Machine(this.#timeline, this.server, seed, { name, link, profile, ...options });
    this.machines.push(machine);
    this.onAdd(machine);
    return machine;
  }

  async joinAll(peerNames: string[], options: MachineOptions = {}): Promise<Machine[]> {
    const machines = peerNames.map((name) => this.add(name, options));
    await this.settle(Promise.all(machines.map(({ peer }) => peer.join())));
    const lists = (a: Machine, b: Machine) => a === b || a.peer.users.some(({ id }) => id === b.peer.id);
    const isFull = ({ peer }: Machine) => peer.users.length >= machines.length - 1;
    await this.runUntil(
      () => machines.every(isFull) && machines.every((a) => machines.every((b) => lists(a, b))),
    );
    return machines;
  }

  connect(listener: SocketListener) {
    return this.server.connect(listener);
  }

  /** A client that is no peer, and writes whatever it is told to. It needs a moment to connect. */
  addStranger(room = DEFAULT_ROOMS[this.link]) {
    const onOpen = () => socket.send(encodeLine('handshake', 'stranger', room));
    const socket = this.connect({ onOpen, onText() {}, onClose() {} });
    return (name: string, value: string) => socket.send(encodeLine('set', 'stranger', room, { name, value }));
  }

  setFaults(faults: Faults) {
    this.server.setFaults(faults);
  }

  async run(durationMs: number): Promise<void> {
    const untilMs = this.nowMs + durationMs;
    do await catchUp();
    while (this.#timeline.step(untilMs));
  }

  /** Resolves with the time that it took, and throws if the limit passes first. */
  async runUntil(isDone: () => unknown, limitMs = DEFAULT_LIMIT_MS): Promise<number> {
    const startMs = this.nowMs;
    for (await catchUp(); !isDone(); await catchUp()) {
      if (!this.#timeline.step(startMs + limitMs) && !isDone()) {
        throw new Error(`Still waiting after ${limitMs} ms of simulated time for: ${isDone}`);
      }
    }
    return this.nowMs - startMs;
  }

  async settle<Value>(promise: Promise<Value>, limitMs?: number): Promise<Value> {
    let isSettled = false;
    const note = () => {
      isSettled = true;
    };
    promise.then(note, note);
    await this.runUntil(() => isSettled, limitMs);
    return promise;
  }
}
