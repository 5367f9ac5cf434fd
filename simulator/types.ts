import type { Faults } from '../cloud-server/core/faults.ts';
import type { ProfileName as ServerProfile } from '../cloud-server/core/profiles.ts';
import type { Clock, LinkName, Peer, PeerOptions } from '../peer/index.ts';

export type { Faults, ServerProfile };

export interface SimulateOptions {
  /** A whole number that decides every id, delay and fault. Default: 1. */
  seed?: number;
  /** The server's rules. Default: `scratch`. */
  profile?: ServerProfile;
  /** The link of each peer that names none. Default: `lanes`. */
  link?: LinkName;
  /** What the server does wrong, to everyone. */
  faults?: Faults;
  /** Where each peer's own network starts from. */
  network?: Network;
}

/** The way between one peer and the server. */
export interface Network {
  /** Added each way, on top of the server's delay. Default: 0. */
  delayMs?: number;
  /** Default: `Infinity`. */
  upBitsPerSecond?: number;
  /** Default: `Infinity`. */
  downBitsPerSecond?: number;
  /** How much can wait to go up before the peer can tell that its socket is congested. Default: 65,536. */
  sendBufferBytes?: number;
  /** The mean length of a burst of loss, in which every update is lost both ways. Default: 0, for none. */
  burstMs?: number;
  /** The mean time from the end of one burst to the start of the next. Default: 10,000. */
  burstGapMs?: number;
}

export interface ComputerOptions {
  network?: Network;
  /** What `peer.clock.now()` reads when `world.nowMs` is 0. Default: 0. */
  clockOffsetMs?: number;
  /** How fast the peer's clock runs, in parts per million. Default: 0. */
  driftPpm?: number;
}

export interface SimulatedPeerOptions extends PeerOptions, ComputerOptions {}

/** `in` is from the server to the peer. */
export type Direction = 'in' | 'out' | 'both';

export interface RestartOptions {
  /** Default: 1000. */
  downMs?: number;
  /** Peers are let back in one by one, in a seeded order, and the last this long after the first. Default: 0. */
  spreadMs?: number;
}

/** Time stands still here, except during `run`, `runUntil` and `settle`. */
export interface World {
  /** Simulated milliseconds since the world began. */
  readonly nowMs: number;
  /** Timers on simulated time, which no peer's pause or death affects. */
  readonly clock: Clock;
  /** Seeded, in [0, 1). */
  readonly random: () => number;

  /** An ordinary peer, on a simulated computer of its own. */
  createPeer(options: SimulatedPeerOptions): Peer;

  run(durationMs: number): Promise<void>;
  /** Resolves with the time that it took. Rejects if the limit passes first, which is an hour by default. */
  runUntil(isDone: () => unknown, limitMs?: number): Promise<number>;
  /** Runs until the promise settles, and then settles as it did. The limit is that of `runUntil`. */
  settle<Value>(promise: PromiseLike<Value>, limitMs?: number): Promise<Value>;

  /** Like a crash: the socket closes with no goodbye, and none of the peer's timers or listeners runs again. */
  kill(peer: Peer): void;
  /** Like a frozen tab: timers and input pile up, and all run afterwards. */
  pause(peer: Peer, durationMs: number): void;
  /** Updates vanish until `heal`, while sockets open and stay open as if all were well. Default: `both`. */
  cut(peer: Peer, direction?: Direction): void;
  /** The socket closes, and new ones fail until `heal`. */
  disconnect(peer: Peer): void;
  /** Each group hears only itself until `heal`. Everyone who is not named forms one more group. */
  split(...groups: (readonly Peer[])[]): void;
  /** Ends a peer's cut and disconnection, and takes it out of its group. With no peer, it heals everyone. */
  heal(peer?: Peer): void;
  /** Every socket closes, and the server comes back with no variables. */
  restartServer(options?: RestartOptions): void;
  /** Changes the faults that are named, and leaves the rest. */
  setFaults(faults: Faults): void;
  /** Changes what is named, and leaves the rest. */
  setNetwork(peer: Peer, network: Network): void;
}
