import type { Socket, SocketListener } from '../peer/index.ts';
import { Bursts } from './bursts.ts';
import { changeNetwork, PERFECT_NETWORK } from './network-settings.ts';
import { Pipe } from './pipe.ts';
import { ABNORMAL_CLOSURE, type Caller, type SimulatedServer } from './server.ts';
import type { Timeline } from './timeline.ts';
import type { Direction, Network } from './types.ts';

/** The way between one computer and the server, and all that can go wrong on it. */
export class AccessNetwork implements Caller {
  group: object | undefined;
  cut: Direction | undefined;
  /** Until then, the server refuses this computer. */
  refusedUntilMs = 0;
  readonly #timeline: Timeline;
  readonly #server: SimulatedServer;
  readonly #up: Pipe;
  readonly #down: Pipe;
  readonly #bursts: Bursts;
  #settings = PERFECT_NETWORK;
  #isOffline = false;
  /** Each open socket, with a function that breaks it. */
  readonly #sockets = new Map<Socket, (reason: string) => void>();

  constructor(timeline: Timeline, server: SimulatedServer, random: () => number) {
    this.#timeline = timeline;
    this.#server = server;
    this.#up = new Pipe(timeline);
    this.#down = new Pipe(timeline);
    this.#bursts = new Bursts(random);
  }

  change(changes: Network | undefined): void {
    this.#settings = changeNetwork(this.#settings, changes);
    const { delayMs, upBitsPerSecond, downBitsPerSecond, burstMs, burstGapMs } = this.#settings;
    Object.assign(this.#up, { delayMs, bitsPerSecond: upBitsPerSecond });
    Object.assign(this.#down, { delayMs, bitsPerSecond: downBitsPerSecond });
    this.#bursts.set(burstMs, burstGapMs, this.#timeline.nowMs);
  }

  disconnect(): void {
    this.#isOffline = true;
    for (const breakSocket of this.#sockets.values()) breakSocket('ENETDOWN');
  }

  /** As when the program ends. */
  closeSockets(): void {
    for (const socket of this.#sockets.keys()) socket.close();
  }

  heal(): void {
    this.#isOffline = false;
    this.cut = undefined;
    this.group = undefined;
  }

  connect(listener: SocketListener): Socket {
    let isOpen = true;
    let isWanted = true;
    let hasShakenHands = false;
    const receive = (text: string, callback: () => void): void => {
      if (isOpen) this.#down.carry(farEnd, text, () => isOpen && callback());
    };
    const end = (code: number, reason: string): void => {
      hangUp(0);
      if (isWanted) listener.onClose(code, reason);
      isWanted = false;
    };
    const farEnd = this.#server.connect(
      {
        onOpen: () => receive('', () => listener.onOpen()),
        onText: (text) => this.#loses('in') || receive(text, () => listener.onText(text)),
        onClose: (code, reason) => receive('', () => end(code, reason)),
      },
      this,
    );
    const hangUp = (stillSentBytes: number): void => {
      if (!isOpen) return;
      isOpen = false;
      this.#sockets.delete(socket);
      this.#down.drop(farEnd, 0);
      this.#up.drop(farEnd, stillSentBytes);
      this.#up.carry(farEnd, '', () => farEnd.close());
    };
    const breakSocket = (reason: string): void => {
      hangUp(0);
      this.#timeline.after(1, () => end(ABNORMAL_CLOSURE, reason));
    };
    const socket: Socket = {
      send: (text) => {
        // Without its handshake, the server would close the socket, and the loss would not be silent.
        if (isOpen && !(hasShakenHands && this.#loses('out')))
          this.#up.carry(farEnd, text, () => farEnd.send(text));
        hasShakenHands = true;
      },
      isCongested: () => this.#up.waitingBytes > this.#settings.sendBufferBytes,
      close: () => {
        isWanted = false;
        // The kernel still sends what it has taken.
        hangUp(this.#settings.sendBufferBytes);
      },
    };
    this.#sockets.set(socket, breakSocket);
    if (this.#isOffline) breakSocket('ENETUNREACH');
    else if (this.#timeline.nowMs < this.refusedUntilMs) breakSocket('ECONNREFUSED');
    return socket;
  }

  #loses(direction: 'in' | 'out'): boolean {
    return this.cut === 'both' || this.cut === direction || this.#bursts.isLosing(this.#timeline.nowMs);
  }
}
