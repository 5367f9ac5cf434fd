import type { Settings } from '../core/profiles.ts';
import type { Room } from '../core/room.ts';
import type { ClientSocket } from './client-socket.ts';

/** How long heavy writers wait for a reader to catch up, before they go on and it is dropped. */
const CATCH_UP_MS = 1000;
/** Far more than a game writes in that time, so ordinary players never wait for anyone. */
const HEAVY_BYTES = 64 * 1024;

interface Lag {
  bytes: number;
  /** Not counted against the reader, so that a full room's snapshot can be sent. */
  largestFrameBytes: number;
  hasBeenAwaited: boolean;
}

interface Congestion {
  awaited: Set<ClientSocket>;
  bytesByWriter: Map<ClientSocket, number>;
  timer: NodeJS.Timeout;
}

/**
 * Bounds what waits for slow readers. A flood could outrun a healthy reader too, so when one falls behind,
 * the room's heavy writers are paused for a moment. Only a reader that still does not catch up is dropped.
 */
export class Backlog {
  totalBytes = 0;
  #lags = new Map<ClientSocket, Lag>();
  #congestion = new Map<Room, Congestion>();
  #settings: Settings;
  #drop: (reader: ClientSocket) => void;

  constructor(settings: Settings, drop: (reader: ClientSocket) => void) {
    this.#settings = settings;
    this.#drop = drop;
  }

  /** A frame for this reader could not be sent at once. */
  noteWaiting(reader: ClientSocket, frameBytes: number): void {
    const { maxQueuedBytes, maxTotalQueuedBytes } = this.#settings;
    let lag = this.#lags.get(reader);
    if (!lag) {
      lag = { bytes: 0, largestFrameBytes: 0, hasBeenAwaited: false };
      this.#lags.set(reader, lag);
      reader.stream.once('drain', () => this.forget(reader));
    }
    this.totalBytes += reader.stream.writableLength - lag.bytes;
    lag.bytes = reader.stream.writableLength;
    lag.largestFrameBytes = Math.max(lag.largestFrameBytes, frameBytes);
    if (lag.bytes - lag.largestFrameBytes > maxQueuedBytes) this.#giveUpOn(reader);
    else if (this.totalBytes > maxTotalQueuedBytes) this.#giveUpOn(this.#furthestBehind());
    else if (lag.bytes > maxQueuedBytes / 4 && !lag.hasBeenAwaited) this.#await(reader, lag);
  }

  noteWritten(writer: ClientSocket, frameBytes: number): void {
    const { room } = writer.connection;
    const congestion = this.#congestion.size > 0 && room && this.#congestion.get(room);
    if (!congestion) return;
    const bytes = (congestion.bytesByWriter.get(writer) ?? 0) + frameBytes;
    congestion.bytesByWriter.set(writer, bytes);
    if (bytes > HEAVY_BYTES) writer.webSocket.pause();
  }

  /** The reader has caught up or gone. Says whether it had been behind. */
  forget(reader: ClientSocket): boolean {
    const lag = this.#lags.get(reader);
    if (!lag) return false;
    this.#lags.delete(reader);
    this.totalBytes -= lag.bytes;
    for (const [room, { awaited }] of this.#congestion) {
      if (awaited.delete(reader) && awaited.size === 0) this.#endCongestion(room);
    }
    return true;
  }

  #giveUpOn(reader: ClientSocket): void {
    this.forget(reader);
    this.#drop(reader);
  }

  #furthestBehind(): ClientSocket {
    return [...this.#lags].reduce((worst, entry) => (entry[1].bytes > worst[1].bytes ? entry : worst))[0];
  }

  #await(reader: ClientSocket, lag: Lag): void {
    const { room } = reader.connection;
    if (!room) return;
    lag.hasBeenAwaited = true;
    const congestion = this.#congestion.get(room) ?? {
      awaited: new Set(),
      bytesByWriter: new Map(),
      timer: setTimeout(() => this.#endCongestion(room), CATCH_UP_MS).unref(),
    };
    congestion.awaited.add(reader);
    // Each reader gets its full time, even if it falls behind late in another's.
    congestion.timer.refresh();
    this.#congestion.set(room, congestion);
  }

  #endCongestion(room: Room): void {
    const congestion = this.#congestion.get(room) as Congestion;
    this.#congestion.delete(room);
    clearTimeout(congestion.timer);
    for (const writer of congestion.bytesByWriter.keys()) {
      if (writer.connection.state !== 'stalled') writer.webSocket.resume();
    }
  }
}
