import type { Peer, Socket, SocketListener } from '../../peer/index.ts';
import type { Computer } from '../../simulator/computer.ts';
import type { Direction, SimulatedPeerOptions } from '../../simulator/index.ts';
import type { SimulatedWorld } from '../../simulator/world.ts';

export { quickSeal } from '../../simulator/runtime.ts';

export interface MachineOptions extends Partial<SimulatedPeerOptions> {
  /** Short for `network.delayMs`. */
  extraDelayMs?: number;
  /** Another version's. */
  createPeer?: (options) => Peer;
}

/** A simulated peer with a tap on its socket, so that a test can see, lose or forge single writes. */
export class Machine {
  readonly peer: Peer;
  readonly computer: Computer;
  readonly writes: { atMs: number; name: string; value: string }[] = [];
  /** When each of its sockets was asked for. */
  readonly connects: number[] = [];
  /** Turn off for long runs. */
  recordsWrites = true;
  /** Sees each write, and loses it by returning false. */
  filterWrite = (_write: { name: string; value: string }): boolean => true;
  /** Sees each incoming text before the peer does, and decides what to pass on. */
  filterText = (text: string, deliver: (text: string) => void) => deliver(text);
  /** Hands the peer a text as if its server had sent it. */
  inject = (_text: string) => {};
  readonly #world: SimulatedWorld;

  constructor(world: SimulatedWorld, name: string, { extraDelayMs, createPeer, ...options }: MachineOptions) {
    this.#world = world;
    this.computer = world.addComputer({ ...options, network: { delayMs: extraDelayMs, ...options.network } });
    const runtime = { connect: (_url, _headers, listener) => this.#connect(listener), ...options.runtime };
    this.peer = world.startPeer(this.computer, { name, ...options, runtime }, createPeer);
  }

  get isDead() {
    return this.computer.isDead;
  }

  get isPaused() {
    return this.computer.isPaused;
  }

  get timerCount() {
    return this.computer.timerCount;
  }

  kill() {
    this.#world.kill(this.peer);
  }

  pause(durationMs: number) {
    this.#world.pause(this.peer, durationMs);
  }

  cut(direction?: Direction) {
    this.#world.cut(this.peer, direction);
  }

  heal() {
    this.#world.heal(this.peer);
  }

  #connect(listener: SocketListener): Socket {
    this.connects.push(this.#world.nowMs);
    let isWanted = true;
    const deliver = (text: string) => this.computer.run(() => isWanted && listener.onText(text));
    this.inject = deliver;
    const socket = this.computer.connect({ ...listener, onText: (text) => this.filterText(text, deliver) });
    return {
      ...socket,
      send: (text) => {
        const { method, name, value } = JSON.parse(text);
        if (this.isDead) return;
        if (method === 'set' && this.recordsWrites)
          this.writes.push({ atMs: this.#world.nowMs, name, value });
        if (method !== 'set' || this.filterWrite({ name, value })) socket.send(text);
      },
      close: () => {
        isWanted = false;
        socket.close();
      },
    };
  }
}
