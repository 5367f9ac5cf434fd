import type { Endpoint } from '../../protocol/endpoint.ts';
import type { EndpointEvent } from '../../protocol/events.ts';
import type { Write } from '../../protocol/link/link.ts';
import type { Clock } from '../runtimes/runtime.ts';
import { Alarm } from './alarm.ts';
import type { Connection } from './connection.ts';

const CONGESTION_RECHECK_MS = 20;
/** A timer that is later than this shows that the program was frozen. */
const FROZEN_MS = 5000;

export interface DriverListener {
  onEvent(event: EndpointEvent): void;
  onWrite(write: Write): void;
}

/** Runs an endpoint on a clock and a connection. The application is called only between the endpoint's steps. */
export class Driver {
  readonly #endpoint: Endpoint;
  readonly #connection: Connection;
  readonly #clock: Clock;
  readonly #listener: DriverListener;
  readonly #alarm: Alarm;
  #isDelivering = false;

  constructor(endpoint: Endpoint, connection: Connection, clock: Clock, listener: DriverListener) {
    this.#endpoint = endpoint;
    this.#connection = connection;
    this.#clock = clock;
    this.#listener = listener;
    this.#alarm = new Alarm(clock, (lateMs) => this.#step(lateMs));
  }

  /** Runs a step soon, not at once, so that all the sends of this tick can share a write. */
  poke(): void {
    this.#wakeAt(this.#clock.now());
  }

  /** Hands over all that the endpoint has to tell. */
  deliver(): void {
    if (this.#isDelivering) return;
    this.#isDelivering = true;
    for (let events = this.#endpoint.pollEvents(); events.length > 0; events = this.#endpoint.pollEvents()) {
      for (const event of events) this.#listener.onEvent(event);
    }
    this.#isDelivering = false;
  }

  /** Delivers, and sets the timer for the endpoint's next step. */
  drain(): void {
    this.deliver();
    this.#wakeAt(this.#endpoint.deadlineMs(this.#clock.now()));
  }

  handleFramesRead(): void {
    if (this.#isResting) this.deliver();
    else this.drain();
  }

  /** A `poke` for what needs nothing but a write. */
  requestWrite(): void {
    if (!this.#isResting) this.poke();
  }

  stop(): void {
    this.#alarm.stop();
  }

  /** Whether the next step cannot come sooner. Finding it means a look at every user, which a crowd makes costly. */
  get #isResting(): boolean {
    return this.#alarm.atMs <= this.#endpoint.restsUntilMs;
  }

  #wakeAt(atMs: number): void {
    this.#alarm.setBy(atMs, this.#connection.isCongested ? CONGESTION_RECHECK_MS : 0);
  }

  #step(lateMs: number): void {
    const nowMs = this.#clock.now();
    if (lateMs > FROZEN_MS) this.#endpoint.handleThaw(nowMs);
    this.#endpoint.handleTime(nowMs);
    // What waits stays in the endpoint, where it can still be merged, replaced or aborted.
    const write = this.#connection.isCongested ? undefined : this.#endpoint.pollWrite(nowMs);
    if (write) {
      this.#connection.write(write);
      this.#endpoint.handleWritten(this.#clock.now());
      this.#listener.onWrite(write);
    }
    this.drain();
  }
}
