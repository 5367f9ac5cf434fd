import { seededRandom } from '../common/seeded-random.ts';
import { type Clock, createPeer, type LinkName, type Peer, type PeerOptions } from '../peer/index.ts';
import { checkDuration, checkOptionNames, misuse } from './checks.ts';
import { Computer } from './computer.ts';
import { changeNetwork, PERFECT_NETWORK } from './network-settings.ts';
import { Runner } from './runner.ts';
import { runtimeOn } from './runtime.ts';
import { SimulatedServer } from './server.ts';
import { Timeline } from './timeline.ts';
import type {
  ComputerOptions,
  Direction,
  Faults,
  Network,
  RestartOptions,
  ServerProfile,
  SimulatedPeerOptions,
  SimulateOptions,
  World,
} from './types.ts';

const DEFAULT_LIMIT_MS = 3_600_000;
const PEER_OPTIONS = Object.keys({
  ...{ name: 0, url: 0, room: 0, link: 0, profile: 0, lanes: 0, secret: 0, account: 0, contact: 0 },
  ...{ graceMs: 0, resumeKey: 0, listens: 0, runtime: 0, network: 0, clockOffsetMs: 0, driftPpm: 0 },
} satisfies Record<keyof SimulatedPeerOptions, 0>);

/** Checks each call, and passes it to the timeline, the server or a peer's computer. */
export class SimulatedWorld implements World {
  readonly clock: Clock;
  readonly random: () => number;
  readonly server: SimulatedServer;
  readonly link: LinkName;
  readonly profile: ServerProfile;
  readonly #timeline = new Timeline();
  readonly #runner = new Runner(this.#timeline);
  readonly #network: Required<Network>;
  /** Not those of killed or closed peers, which a long run must not keep. */
  readonly #computers = new Set<Computer>();
  readonly #computersByPeer = new WeakMap<Peer, Computer>();
  #cancelRestart = (): void => {};

  constructor(options: SimulateOptions = {}) {
    checkOptionNames('simulate()', options, ['seed', 'profile', 'link', 'faults', 'network']);
    const { seed = 1, link = 'lanes', profile = 'scratch', faults = {}, network } = options;
    if (!Number.isSafeInteger(seed)) throw misuse('The seed must be a whole number', seed);
    this.clock = { now: this.#timeline.now, after: this.#timeline.after };
    this.random = seededRandom(seed);
    this.link = link;
    this.profile = profile;
    this.#network = changeNetwork(PERFECT_NETWORK, network);
    this.server = new SimulatedServer(this.#timeline, { profile, faults: { seed } });
    this.setFaults(faults);
  }

  get nowMs(): number {
    return this.#timeline.nowMs;
  }

  createPeer(options: SimulatedPeerOptions): Peer {
    checkOptionNames('createPeer()', options ?? {}, PEER_OPTIONS);
    return this.startPeer(this.addComputer(options), options);
  }

  addComputer(options: ComputerOptions = {}): Computer {
    const seed = Math.floor(this.random() * 2 ** 32);
    const network = changeNetwork(this.#network, options.network);
    const computer = new Computer(this.#timeline, this.server, seed, { ...options, network });
    this.#computers.add(computer);
    return computer;
  }

  startPeer(computer: Computer, options: PeerOptions, create = createPeer): Peer {
    // On `host` a peer needs no profile, since the server states its limits.
    const { link = this.link, profile = this.profile === 'host' ? undefined : this.profile } = options ?? {};
    const runtime = { ...runtimeOn(computer), ...options?.runtime };
    const peer = create({ ...options, link, profile, runtime });
    this.#computersByPeer.set(peer, computer);
    peer.on('status', ({ state }) => state === 'closed' && this.#computers.delete(computer));
    return peer;
  }

  async run(durationMs: number): Promise<void> {
    checkDuration('The time to run', durationMs);
    await this.#runner.wait(() => false, durationMs);
  }

  async runUntil(isDone: () => unknown, limitMs = DEFAULT_LIMIT_MS): Promise<number> {
    if (typeof isDone !== 'function') throw misuse('runUntil() takes a function', isDone);
    const check = (): unknown => {
      const answer = isDone();
      if (answer instanceof Promise) throw misuse("runUntil()'s function must answer at once", answer);
      return answer;
    };
    const startMs = this.nowMs;
    await this.#waitFor(check, limitMs, String(isDone));
    return this.nowMs - startMs;
  }

  async settle<Value>(promise: PromiseLike<Value>, limitMs = DEFAULT_LIMIT_MS): Promise<Value> {
    if (typeof promise?.then !== 'function') throw misuse('settle() takes a promise', promise);
    let isSettled = false;
    const note = (): void => {
      isSettled = true;
    };
    promise.then(note, note);
    const what = 'a promise. It may depend on a killed peer, or on a real timer, file or socket';
    await this.#waitFor(() => isSettled, limitMs, what);
    return promise;
  }

  kill(peer: Peer): void {
    this.#computerOf(peer).kill();
    this.#computers.delete(this.#computerOf(peer));
  }

  pause(peer: Peer, durationMs: number): void {
    checkDuration('A pause', durationMs);
    this.#computerOf(peer).pause(durationMs);
  }

  cut(peer: Peer, direction: Direction = 'both'): void {
    if (!['in', 'out', 'both'].includes(direction))
      throw misuse("The direction must be 'in', 'out' or 'both'", direction);
    this.#computerOf(peer).network.cut = direction;
  }

  disconnect(peer: Peer): void {
    this.#computerOf(peer).network.disconnect();
  }

  split(...groups: (readonly Peer[])[]): void {
    const groupOf = new Map<Computer, object>();
    for (const group of groups.length > 0 ? groups : [undefined]) {
      if (!Array.isArray(group)) throw misuse('Each group must be an array of peers', group);
      for (const peer of group) {
        if (groupOf.has(this.#computerOf(peer))) throw misuse('A peer must be in one group', peer.name);
        groupOf.set(this.#computerOf(peer), group);
      }
    }
    for (const computer of this.#computers) computer.network.group = groupOf.get(computer);
  }

  heal(peer?: Peer): void {
    for (const { network } of peer === undefined ? this.#computers : [this.#computerOf(peer)]) network.heal();
  }

  restartServer(options: RestartOptions = {}): void {
    checkOptionNames('restartServer()', options, ['downMs', 'spreadMs']);
    const { downMs = 1000, spreadMs = 0 } = options;
    checkDuration('downMs', downMs);
    checkDuration('spreadMs', spreadMs);
    this.server.stop();
    this.#cancelRestart();
    this.#cancelRestart = this.clock.after(downMs, () => this.server.start());
    const waiting = [...this.#computers];
    const stepMs = spreadMs / Math.max(1, waiting.length - 1);
    for (let atMs = this.nowMs + downMs; waiting.length > 0; atMs += stepMs) {
      const [next] = waiting.splice(Math.floor(this.random() * waiting.length), 1);
      if (next) next.network.refusedUntilMs = atMs;
    }
  }

  setFaults(faults: Faults): void {
    if (typeof faults !== 'object' || faults === null)
      throw misuse('The faults must be an object such as { loss: 0.2 }', faults);
    this.server.setFaults(faults);
  }

  setNetwork(peer: Peer, network: Network): void {
    this.#computerOf(peer).network.change(network);
  }

  async #waitFor(isDone: () => unknown, limitMs: number, what: string): Promise<void> {
    checkDuration('The limit', limitMs);
    if (!(await this.#runner.wait(isDone, limitMs)))
      throw new Error(`Still waiting after ${limitMs} ms of simulated time for ${what}.`);
  }

  #computerOf(peer: Peer): Computer {
    const computer = this.#computersByPeer.get(peer);
    if (!computer) throw misuse("Give a peer from this world's createPeer()", peer);
    return computer;
  }
}
