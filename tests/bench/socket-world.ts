import { setTimeout as sleep } from 'node:timers/promises';
import { startCloudServer } from '../../cloud-server/index.ts';
import { createPeer } from '../../peer/index.ts';
import { nodeRuntime } from '../../peer/runtimes/node/runtime.ts';

/** Enough of the simulator's world to tell the same outages with real timers, sockets and server. */
export class SocketWorld {
  readonly clock = nodeRuntime.clock;
  readonly random = Math.random;
  readonly #networks = new Map();
  #cloud;

  static async start() {
    const world = new SocketWorld();
    world.#cloud = await startCloudServer({ port: 0 });
    return world;
  }

  get nowMs() {
    return this.clock.now();
  }

  async joinAll(names) {
    const machines = names.map((name) => {
      const network = { cut: '', refusedUntilMs: 0, drop() {} };
      const runtime = { connect: (url, headers, listener) => this.#connect(network, url, headers, listener) };
      const peer = createPeer({ url: this.#cloud.url, name, runtime });
      this.#networks.set(peer, network);
      return { peer };
    });
    await Promise.all(machines.map(({ peer }) => peer.join()));
    return machines;
  }

  run = sleep;
  settle = (promise) => promise;
  setFaults = (faults) => this.#cloud.setFaults(faults);

  async runUntil(isDone) {
    const startMs = this.nowMs;
    while (!isDone()) await sleep(10);
    return this.nowMs - startMs;
  }

  cut(peer, direction = 'both') {
    this.#networks.get(peer).cut = direction;
  }

  disconnect(peer) {
    Object.assign(this.#networks.get(peer), { refusedUntilMs: Infinity }).drop();
  }

  heal(peer) {
    Object.assign(this.#networks.get(peer), { cut: '', refusedUntilMs: 0 });
  }

  async restartServer({ downMs, spreadMs }) {
    const port = Number(new URL(this.#cloud.url).port);
    for (const [index, network] of [...this.#networks.values()].entries())
      network.refusedUntilMs = this.nowMs + downMs + (spreadMs * index) / (this.#networks.size - 1);
    await this.#cloud.close();
    await sleep(downMs);
    this.#cloud = await startCloudServer({ port });
  }

  async [Symbol.asyncDispose]() {
    await Promise.all([...this.#networks.keys()].map((peer) => peer.close()));
    await this.#cloud.close();
  }

  #connect(network, url, headers, listener) {
    if (this.nowMs < network.refusedUntilMs) throw new Error('no network');
    const passes = (direction) => network.cut !== direction && network.cut !== 'both';
    const onText = (text) => passes('in') && listener.onText(text);
    const socket = nodeRuntime.connect(url, headers, { ...listener, onText });
    network.drop = () => listener.onClose(1006, 'no network');
    return {
      ...socket,
      send: (text) => (passes('out') || text.includes('"handshake"')) && socket.send(text),
    };
  }
}
