import type { Settings } from '../core/profiles.ts';
import type { Room } from '../core/room.ts';
import type { ClientSocket } from './client-socket.ts';

/** How long heavy writers wait for a reader to catch up, before they go on and it is dropped. */
const PATIENCE_MS = 1000;
/** Far more than a game writes in that time, so ordinary players never wait for anyone. */
const HEAVY_BYTES = 64 * 1024;

interface Lag {
  bytes: number;
  /** Not counted against the reader, so that a full room's snapshot can be sent. */
  largestFrameBytes: number;
  hasBeenAwaited: boolean;
}

interface Jam {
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
  #jams = new Map<Room, Jam>();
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
    const jam = this.#jams.size > 0 && room && this.#jams.get(room);
    if (!jam) return;
    const bytes = (jam.bytesByWriter.get(writer) ?? 0) + frameBytes;
    jam.bytesByWriter.set(writer, bytes);
    if (bytes > HEAVY_BYTES) writer.webSocket.pause();
  }

  /** The reader has caught up or gone. Says whether it had been behind. */
  forget(reader: ClientSocket): boolean {
    const lag = this.#lags.get(reader);
    if (!lag) return false;
    this.#lags.delete(reader);
    this.totalBytes -= lag.bytes;
    for (const [room, { awaited }] of this.#jams) {
      if (awaited.delete(reader) && awaited.size === 0) this.#endJam(room);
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
    const jam = this.#jams.get(room) ?? {
      awaited: new Set(),
      bytesByWriter: new Map(),
      timer: setTimeout(() => this.#endJam(room), PATIENCE_MS).unref(),
    };
    jam.awaited.add(reader);
    // Each reader gets its full time, even if it falls behind late in another's.
    jam.timer.refresh();
    this.#jams.set(room, jam);
  }

  #endJam(room: Room): void {
    const jam = this.#jams.get(room) as Jam;
    this.#jams.delete(room);
    clearTimeout(jam.timer);
    for (const writer of jam.bytesByWriter.keys()) {
      if (writer.connection.state !== 'stalled') writer.webSocket.resume();
    }
  }
}
