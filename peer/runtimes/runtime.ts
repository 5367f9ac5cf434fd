import type { PieceWriterClass } from '../../protocol/broadcast/sharing.ts';
import type { Compressors } from '../../protocol/codec/compressors.ts';
import type { LinkClass } from '../../protocol/link/link.ts';
import type { Sha256 } from '../../protocol/roster/resumption.ts';
import type { Wrapping } from '../../protocol/wire/frame.ts';

/** A longer timer would fire at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export interface Clock {
  /** Monotonic milliseconds since some moment of this peer's own. */
  now(): number;
  /** Calls back once, and returns a function that cancels the call. */
  after(delayMs: number, callback: () => void): () => void;
}

export interface SocketListener {
  onOpen(): void;
  onText(text: string): void;
  /** Also called when the socket never opened. Nothing is called after it. */
  onClose(code: number, reason: string): void;
}

export interface Socket {
  send(text: string): void;
  /** Whether earlier writes are still waiting to leave this machine. */
  isCongested?(): boolean;
  /** Nothing is called on the listener afterwards. */
  close(): void;
}

/** A beacon's stamp holds twelve digits of the time, so a peer counts from the latest multiple of this. */
const CLOCK_ORIGIN_STEP_MS = 1e11;

/** The same clock, with an origin that keeps its times small and positive. */
export function nearZero(clock: Clock): Clock {
  const originMs = Math.floor(clock.now() / CLOCK_ORIGIN_STEP_MS) * CLOCK_ORIGIN_STEP_MS;
  return { now: () => clock.now() - originMs, after: (delayMs, callback) => clock.after(delayMs, callback) };
}

/** The parts of a runtime that Node and browsers provide alike. */
export const standardRuntime: Pick<Runtime, 'clock' | 'random'> = {
  clock: {
    now: () => performance.now(),
    after(delayMs, callback) {
      const timer = setTimeout(callback, Math.min(Math.ceil(delayMs), LONGEST_TIMER_MS));
      return () => clearTimeout(timer);
    },
  },
  random() {
    const [high = 0, low = 0] = crypto.getRandomValues(new Uint32Array(2));
    return ((high >>> 11) * 2 ** 32 + low) / 2 ** 53;
  },
};

/** Everything that a peer takes from the world around it. */
export interface Runtime {
  clock: Clock;
  /** In [0, 1). Ids and nonces come from it, so outside simulations it must be unpredictable. */
  random(): number;
  connect(url: string, headers: Record<string, string>, listener: SocketListener): Socket;
  /** A resume tag that outlasts the program, and that no other peer of its has until `isClosed`. */
  keepResumeTag?(room: string, isClosed: () => boolean): string | undefined;
  /** The User-Agent and login headers for a server. A browser cannot set any. */
  headers(url: string, contact: string | undefined): Record<string, string>;
  compressors: Compressors;
  /** Derives a private room's key, which is slow. A page fetches the code for it only now. */
  seal(id: string, secret: string, room: string): Promise<Wrapping>;
  /** A page fetches the code for these two only if its options need it. */
  classicLink(): Promise<LinkClass>;
  sha256(): Promise<Sha256>;
  /** And for this when it first sends to several. */
  pieceWriter(): Promise<PieceWriterClass>;
}
