import { randomUUID } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Settings } from '../core/profiles.ts';
import { extraVariable, quote, type Refusal, storageFull, storeUnavailable } from '../core/refusals.ts';
import type { Rooms } from '../core/rooms.ts';
import type { SharedStore, Variables, Write } from '../core/store.ts';
import type { Persistence, StoreHost } from './persistent-store.ts';
import { RedisConnections } from './redis-connections.ts';
import { RedisEditor } from './redis-editor.ts';
import { type ChangeMessage, parseFields, roomChannel, roomKey, sendWrite } from './redis-schema.ts';
import { WriteWindow } from './redis-window.ts';

const CHECK_EVERY_MS = 500;
/** About what a write's promises and buffers take, beside its own text. */
const WRITE_OVERHEAD_BYTES = 500;

interface Subscription {
  roomId: string;
  /** Tells this subscription's snapshot from one asked for before the room last left memory. */
  requestId: string;
  /** Settles once the snapshot has been asked for. Writes wait for that, to come after it. */
  started: Promise<void>;
}

/** Shares rooms between servers. A write counts only when Redis publishes it back, so all see one order. */
export class RedisStore implements SharedStore, Persistence {
  readonly isShared = true;
  usedBytes = 0;
  trouble: string | undefined;
  #redis: RedisConnections;
  #editor: RedisEditor;
  #settings: Settings;
  #host!: StoreHost;
  #subscriptions = new Map<string, Subscription>();
  #pendingWrites = new Set<Promise<void>>();
  #window = new WriteWindow();
  #nextPing: Promise<unknown> | undefined;
  #isConnected = true;
  #isClosed = false;
  #timer: NodeJS.Timeout | undefined;

  static async open(url: string, settings: Settings): Promise<RedisStore> {
    return new RedisStore(await RedisConnections.open(url), settings);
  }

  private constructor(redis: RedisConnections, settings: Settings) {
    this.#redis = redis;
    this.#editor = new RedisEditor(redis.commands);
    this.#settings = settings;
  }

  serve(host: StoreHost): void {
    this.#host = host;
    this.#redis.subscriber.on('message', (channel: string, message: string) => {
      if (channel === this.#redis.replyChannel) this.#handleSnapshot(message);
      else this.#handleChange(channel, message);
    });
    for (const redis of [this.#redis.commands, this.#redis.subscriber])
      redis.on('close', () => this.#handleLoss());
    this.#timer = setTimeout(() => void this.#check(), CHECK_EVERY_MS).unref();
  }

  subscribe(roomId: string): void {
    if (!this.#isConnected) throw new Error(this.trouble);
    const channel = roomChannel(this.#redis.subscriber, roomId);
    const requestId = JSON.stringify([channel, randomUUID()]);
    const fail = (error: Error) => {
      this.#setTrouble(`Redis could not load a room (${error.message}).`);
      if (this.#subscriptions.get(channel)?.requestId === requestId) this.#dropRoom(roomId);
    };
    const started = this.#redis.subscriber
      .subscribe(this.#redis.replyChannel, channel)
      .then(
        () =>
          void this.#redis.commands
            .publishSnapshot(roomKey(roomId), this.#redis.replyChannel, requestId)
            .catch(fail),
        fail,
      );
    this.#subscriptions.set(channel, { roomId, requestId, started });
  }

  submit(roomId: string, write: Write): boolean {
    const { name, value = '', newName, writerId } = write;
    const subscription = this.#subscriptions.get(roomChannel(this.#redis.subscriber, roomId));
    // A rename brings back a value of any length.
    const valueBytes =
      newName === undefined ? `${value}`.length : newName.length + this.#settings.maxValueLength;
    const bytes = WRITE_OVERHEAD_BYTES + roomId.length + name.length + valueBytes;
    if (!subscription || !this.#window.admit(writerId, bytes)) return false;
    const answered: Promise<void> = subscription.started.then(async () => {
      const refusal = await this.#send(roomId, write);
      if (refusal) this.#refuseWriter(writerId, refusal);
      await this.#catchUp();
      this.#window.release(writerId, bytes);
      this.#pendingWrites.delete(answered);
    });
    this.#pendingWrites.add(answered);
    return true;
  }

  /** Resolves once every write so far has been refused, or has come back. */
  async drain(): Promise<void> {
    await Promise.all(this.#pendingWrites);
  }

  release(roomId: string): void {
    const channel = roomChannel(this.#redis.subscriber, roomId);
    this.#subscriptions.delete(channel);
    // This fails only when the connection is lost, and the subscription with it.
    this.#redis.subscriber.unsubscribe(channel).catch(() => {});
  }

  roomIds(): AsyncIterable<string[]> {
    return this.#editor.roomIds();
  }

  read(roomId: string): Promise<Variables> {
    return this.#editor.read(roomId);
  }

  clear(roomId: string): Promise<void> {
    return this.#editor.replace(roomId, new Map());
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    clearTimeout(this.#timer);
    await this.drain();
    this.#redis.close();
  }

  async #send(roomId: string, write: Write): Promise<Refusal | undefined> {
    const { commands, serverId } = this.#redis;
    try {
      const limit = await sendWrite(commands, serverId, roomId, write, this.#settings);
      if (limit === null) return undefined;
      return (limit === 'variables' ? extraVariable : storageFull)(write.name, this.#settings);
    } catch (error) {
      this.#setTrouble(`Redis did not take a write (${(error as Error).message}).`);
      return storeUnavailable;
    }
  }

  /** The answer to a ping queues behind all that Redis has published. Writes answered together share one. */
  #catchUp(): Promise<unknown> {
    this.#nextPing ??= nextTurn().then(() => {
      this.#nextPing = undefined;
      return Promise.allSettled([this.#redis.subscriber.ping()]);
    });
    return this.#nextPing;
  }

  #refuseWriter(writerId: number, refusal: Refusal): void {
    this.#host.act((cloud, nowMs) => {
      const writer = cloud.connections.get(writerId);
      if (writer) cloud.refuse(writer, refusal, nowMs);
    });
  }

  #handleSnapshot(message: string): void {
    const [requestId = '', ...fields] = message.split('\n');
    const subscription = this.#subscriptions.get(JSON.parse(requestId)[0]);
    if (subscription?.requestId !== requestId) return;
    this.#updateRoom(subscription, (rooms, nowMs) =>
      rooms.handleLoaded(subscription.roomId, parseFields(fields), nowMs),
    );
  }

  #handleChange(channel: string, message: string): void {
    const subscription = this.#subscriptions.get(channel);
    if (!subscription) return;
    this.#updateRoom(subscription, (rooms, nowMs) => {
      const [serverId, writerId, name, value]: ChangeMessage = JSON.parse(message);
      rooms.handleChange(
        subscription.roomId,
        { name, value, writerId: serverId === this.#redis.serverId ? writerId : 0 },
        nowMs,
      );
    });
  }

  #updateRoom({ roomId }: Subscription, update: (rooms: Rooms, nowMs: number) => void): void {
    try {
      this.#host.act((cloud, nowMs) => update(cloud.rooms, nowMs));
    } catch {
      this.#setTrouble(`Room ${quote(roomId)} in Redis is damaged. Restore it, or delete its key.`);
      this.#dropRoom(roomId);
    }
  }

  /** Changes may have been missed, so every client must come back for a fresh snapshot. */
  #handleLoss(cause?: string): void {
    if (this.#isClosed) return;
    const what = cause === undefined ? 'The connection to Redis is lost' : `Redis cannot be used (${cause})`;
    const trouble = `${what}. Clients are turned away until it is back.`;
    // A cause says more than the loss that came first, so it is reported too.
    if (this.#isConnected || (cause !== undefined && trouble !== this.trouble)) this.trouble = undefined;
    this.#isConnected = false;
    this.#setTrouble(trouble);
    for (const { roomId } of this.#subscriptions.values()) this.#dropRoom(roomId);
  }

  #dropRoom(roomId: string): void {
    this.#host.act((cloud, nowMs) => {
      const room = cloud.rooms.byId.get(roomId);
      if (!room) return;
      for (const connection of room.connections) cloud.refuse(connection, storeUnavailable, nowMs);
      cloud.rooms.release(room);
    });
  }

  async #check(): Promise<void> {
    const health = await this.#redis.checkHealth();
    if (this.#isClosed) return;
    if (health.state === 'healthy') {
      this.#isConnected = true;
      this.usedBytes = health.usedBytes;
      this.#setTrouble(undefined);
    } else if (health.state === 'full') {
      this.#isConnected = true;
      this.#setTrouble(`Redis takes no writes (${health.cause}).`);
    } else if (health.state === 'unusable') {
      this.#handleLoss(health.cause);
      this.#redis.reconnect();
    }
    this.#timer?.refresh();
  }

  /** Only the first cause is reported, until all is well again. */
  #setTrouble(trouble: string | undefined): void {
    if ((trouble === undefined) === (this.trouble === undefined)) return;
    this.trouble = trouble;
    this.#host.report(trouble);
  }
}
