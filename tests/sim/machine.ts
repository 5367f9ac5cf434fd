import { createHash } from 'node:crypto';
import zlib from 'node:zlib';
import {
  type Clock,
  createPeer,
  type Peer,
  type PeerOptions,
  type SocketListener,
} from '../../peer/index.ts';
import { nodeCompressors } from '../../peer/runtimes/node/compressors.ts';
import { Seal } from '../../protocol/wire/seal.ts';
import { seededRandom } from './random.ts';
import type { SimulatedServer } from './server.ts';
import type { Timeline } from './timeline.ts';

export interface MachineOptions extends Partial<PeerOptions> {
  /** Added to each direction of its socket. */
  extraDelayMs?: number;
  driftPpm?: number;
  clockOffsetMs?: number;
}

/** The real derivation is slow on purpose, and runs outside simulated time. */
export const quickSeal = async (id: string, secret: string, room: string) =>
  new Seal(createHash('sha256').update(`${room}:${secret}`).digest(), id);

/** The thread pool would answer outside simulated time. */
const compressors = nodeCompressors({
  deflate: async (bytes, options) => zlib.deflateRawSync(bytes, options),
  brotli: async (bytes, options) => zlib.brotliCompressSync(bytes, options),
});

/** More steps than this without time passing mean that a peer is spinning. */
const MAX_TIMERS_AT_ONE_INSTANT = 20_000;

/** One real peer, and the simulated computer under it, which can be killed, paused or cut off. */
export class Machine {
  readonly peer: Peer;
  readonly writes: { atMs: number; name: string; value: string }[] = [];
  /** When each of its sockets was asked for. */
  readonly connects: number[] = [];
  /** Turn off for long runs. */
  recordsWrites = true;
  isDead = false;
  timerCount = 0;
  /** Sees each write, and loses it by returning false. */
  filterWrite = (_write: { name: string; value: string }): boolean => true;
  /** Sees each incoming text before the peer does, and decides what to pass on. */
  filterText = (text: string, deliver: (text: string) => void) => deliver(text);
  /** Hands the peer a text as if its server had sent it. */
  inject = (_text: string) => {};
  #timeline: Timeline;
  #extraDelayMs: number;
  #backlog: (() => void)[] | undefined;
  #cut = { in: false, out: false };
  #closeSocket = () => {};
  #instant = { atMs: 0, timers: 0 };

  constructor(
    timeline: Timeline,
    server: SimulatedServer,
    seed: number,
    options: MachineOptions & PeerOptions,
  ) {
    const { extraDelayMs = 0, driftPpm = 0, clockOffsetMs = 0, ...peerOptions } = options;
    const rate = 1 + driftPpm / 1e6;
    this.#timeline = timeline;
    this.#extraDelayMs = extraDelayMs;
    const clock: Clock = {
      now: () => clockOffsetMs + timeline.nowMs * rate,
      after: (delayMs, callback) => this.#after(Math.max(0, delayMs) / rate, callback),
    };
    const runtime = {
      clock,
      random: seededRandom(seed),
      connect: (_url, _headers, listener) => this.#connect(server, listener),
      noticesDeadSockets: false,
      compressors,
      seal: quickSeal,
      ...options.runtime,
    };
    this.peer = createPeer({ ...peerOptions, runtime });
  }

  get isPaused() {
    return this.#backlog !== undefined;
  }

  /** Like SIGKILL: nothing more runs, and the socket closes. */
  kill() {
    this.isDead = true;
    this.#closeSocket();
  }

  /** Like SIGSTOP: timers and input pile up, and all run afterwards. */
  pause(durationMs: number) {
    if (this.#backlog) return;
    const backlog: (() => void)[] = [];
    this.#backlog = backlog;
    this.#timeline.at(this.#timeline.nowMs + durationMs, () => {
      this.#backlog = undefined;
      for (const callback of backlog) this.#run(callback);
    });
  }

  /** Updates vanish, on this socket and on any that replaces it. */
  cut(direction: 'in' | 'out' | 'both') {
    this.#cut = { in: direction !== 'out', out: direction !== 'in' };
  }

  heal() {
    this.#cut = { in: false, out: false };
  }

  #run(callback: () => void) {
    if (this.#backlog) this.#backlog.push(callback);
    else if (!this.isDead) callback();
  }

  #after(delayMs: number, callback: () => void) {
    const { nowMs } = this.#timeline;
    if (nowMs > this.#instant.atMs + 1) this.#instant = { atMs: nowMs, timers: 0 };
    if (++this.#instant.timers > MAX_TIMERS_AT_ONE_INSTANT) throw new Error(`${this.peer.name} is spinning`);
    let isPending = true;
    const finish = () => {
      if (isPending) this.timerCount--;
      isPending = false;
    };
    const fire = () => {
      if (!isPending) return;
      finish();
      callback();
    };
    this.timerCount++;
    // The microsecond keeps rounding from firing a timer just before its own clock says that it is due.
    const cancel = this.#timeline.at(nowMs + delayMs + 0.001, () => this.#run(fire));
    return () => {
      finish();
      cancel();
    };
  }

  #travel(callback: () => void) {
    if (this.#extraDelayMs === 0) callback();
    else this.#timeline.at(this.#timeline.nowMs + this.#extraDelayMs, callback);
  }

  #connect(server: SimulatedServer, listener: SocketListener) {
    this.connects.push(this.#timeline.nowMs);
    let isWanted = true;
    const arrive = (callback: () => void) => this.#travel(() => this.#run(() => isWanted && callback()));
    const deliver = (text: string) => arrive(() => listener.onText(text));
    this.inject = deliver;
    const socket = server.connect({
      onOpen: () => arrive(() => listener.onOpen()),
      onText: (text) => this.#cut.in || this.filterText(text, deliver),
      onClose: (code, reason) => arrive(() => listener.onClose(code, reason)),
    });
    const close = () => {
      isWanted = false;
      this.#travel(() => socket.close());
    };
    this.#closeSocket = close;
    const send = (text: string) => {
      const { method, name, value } = JSON.parse(text);
      if (this.isDead) return;
      if (method === 'set' && this.recordsWrites)
        this.writes.push({ atMs: this.#timeline.nowMs, name, value });
      if (method === 'set' && (!this.filterWrite({ name, value }) || this.#cut.out)) return;
      this.#travel(() => socket.send(text));
    };
    return { send, close };
  }
}
