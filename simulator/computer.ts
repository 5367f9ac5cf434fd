import { seededRandom } from '../common/seeded-random.ts';
import type { Clock, Socket, SocketListener } from '../peer/index.ts';
import { checkTimer, misuse } from './checks.ts';
import { AccessNetwork } from './network.ts';
import type { SimulatedServer } from './server.ts';
import type { Timeline } from './timeline.ts';
import type { ComputerOptions } from './types.ts';

const MAX_INSTANT_TIMERS = 20_000;
/** Keeps rounding from firing a timer just before the computer's own clock says that it is due. */
const TIMER_LAG_MS = 0.001;

/** What one program runs on: a clock, randomness and a network. It can be paused or killed. */
export class Computer {
  readonly clock: Clock;
  readonly random: () => number;
  readonly network: AccessNetwork;
  isDead = false;
  /** Timers that have neither fired nor been cancelled. */
  timerCount = 0;
  readonly #timeline: Timeline;
  #pause: { untilMs: number; backlog: (() => void)[] } | undefined;
  #chain = { atMs: 0, length: 0 };

  constructor(timeline: Timeline, server: SimulatedServer, seed: number, options: ComputerOptions) {
    const { driftPpm = 0, clockOffsetMs = 0, network } = options;
    if (!Number.isFinite(clockOffsetMs)) throw misuse('clockOffsetMs must be a number', clockOffsetMs);
    if (!(Number.isFinite(driftPpm) && driftPpm > -1e6))
      throw misuse('driftPpm must be a number above -1,000,000', driftPpm);
    const rate = 1 + driftPpm / 1e6;
    this.#timeline = timeline;
    this.clock = {
      now: () => clockOffsetMs + timeline.nowMs * rate,
      after: (delayMs, callback) => {
        checkTimer(delayMs, callback);
        return this.#after(Math.max(0, delayMs) / rate, callback);
      },
    };
    this.random = seededRandom(seed);
    this.network = new AccessNetwork(timeline, server, seededRandom(seed + 2 ** 32));
    this.network.change(network);
  }

  get isPaused(): boolean {
    return this.#pause !== undefined;
  }

  kill(): void {
    this.isDead = true;
    this.network.closeSockets();
  }

  /** Pauses that overlap last until the later one ends. */
  pause(durationMs: number): void {
    const untilMs = this.#timeline.nowMs + durationMs;
    if (untilMs <= (this.#pause?.untilMs ?? -Infinity)) return;
    const pause = { untilMs, backlog: this.#pause?.backlog ?? [] };
    this.#pause = pause;
    this.#timeline.at(untilMs, () => {
      if (this.#pause !== pause) return;
      this.#pause = undefined;
      for (const callback of pause.backlog) this.run(callback);
    });
  }

  /** Calls back now, or when the pause ends, or never if the computer is dead. */
  run(callback: () => void): void {
    if (this.isDead) return;
    if (this.#pause) this.#pause.backlog.push(callback);
    else callback();
  }

  connect(listener: SocketListener): Socket {
    if (this.isDead) return { send() {}, close() {} };
    let isWanted = true;
    const tell = (callback: () => void): void => this.run(() => isWanted && callback());
    const socket = this.network.connect({
      onOpen: () => tell(() => listener.onOpen()),
      onText: (text) => tell(() => listener.onText(text)),
      onClose: (code, reason) => tell(() => listener.onClose(code, reason)),
    });
    const close = (): void => {
      isWanted = false;
      socket.close();
    };
    return { ...socket, close };
  }

  #after(delayMs: number, callback: () => void): () => void {
    let isPending = true;
    const finish = (): void => {
      if (isPending) this.timerCount--;
      isPending = false;
    };
    const fire = (): void => {
      if (!isPending) return;
      finish();
      this.#checkProgress();
      callback();
    };
    this.timerCount++;
    const cancel = this.#timeline.at(this.#timeline.nowMs + delayMs + TIMER_LAG_MS, () => this.run(fire));
    return () => {
      finish();
      cancel();
    };
  }

  /** A chain of timers with no delay moves on by their lag alone. */
  #checkProgress(): void {
    const { nowMs } = this.#timeline;
    const { atMs, length } = this.#chain;
    if (nowMs === atMs) return;
    this.#chain = { atMs: nowMs, length: nowMs - atMs < 2 * TIMER_LAG_MS ? length + 1 : 0 };
    if (length > MAX_INSTANT_TIMERS)
      throw new Error(`A peer is spinning: ${MAX_INSTANT_TIMERS} of its timers in a row had no delay.`);
  }
}
