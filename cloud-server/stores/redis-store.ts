import { randomUUID } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Settings } from '../core/profiles.ts';
import { extraVariable, quote, type Refusal, storageFull, storeUnavailable } from '../core/refusals.ts';
import type { Rooms } from '../core/rooms.ts';
import { type Change, storedBytes, type Variables } from '../core/store.ts';
import type { LastingStore, StoreOwner } from './lasting-store.ts';
import { RedisEditor } from './redis-editor.ts';
import {
  BYTES_KEY,
  connectRedis,
  type Published,
  parseFields,
  type Redis,
  roomChannel,
  roomKey,
  writeArguments,
} from './redis-schema.ts';
import { WriteWindow } from './redis-window.ts';

const CHECK_EVERY_MS = 500;
/** About what a write's promises and buffers take, beside its own text. */
const WRITE_OVERHEAD_BYTES = 500;

interface Subscription {
  roomId: string;
  /** Tells this subscription's snapshot from one asked for before the room last left memory. */
  ticket: string;
  /** Settles once the snapshot has been asked for. Writes wait for that, to come after it. */
  started: Promise<void>;
}

/** Shares rooms between servers. A write counts only when Redis publishes it back, so all see one order. */
export class RedisStore implements LastingStore {
  usedBytes = 0;
  trouble: string | undefined;
  #id = randomUUID();
  #inbox = `cloudpost:server:${this.#id}`;
  #commands: Redis;
  #listener: Redis;
  #settings: Settings;
  #owner!: StoreOwner;
  #subscriptions = new Map<string, Subscription>();
  #unanswered = new Set<Promise<void>>();
  #window = new WriteWindow();
  #nextPing: Promise<unknown> | undefined;
  #isConnected = true;
  #isClosed = false;
  #timer: NodeJS.Timeout | undefined;

  static async open(url: string, settings: Settings): Promise<RedisStore> {
    const commands = await connectRedis(url);
    const listener = await connectRedis(url).catch((error) => {
      commands.disconnect();
      throw error;
    });
    return new RedisStore(commands, listener, settings);
  }

  private constructor(commands: Redis, listener: Redis, settings: Settings) {
    this.#commands = commands;
    this.#listener = listener;
    this.#settings = settings;
  }

  serve(owner: StoreOwner): void {
    this.#owner = owner;
    this.#listener.on('message', (channel: string, message: string) => {
      if (channel === this.#inbox) this.#handleSnapshot(message);
      else this.#handleChange(channel, message);
    });
    for (const redis of [this.#commands, this.#listener]) redis.on('close', () => this.#handleLoss());
    this.#timer = setTimeout(() => void this.#check(), CHECK_EVERY_MS).unref();
  }

  load(roomId: string): 'later' {
    if (!this.#isConnected) throw new Error(this.trouble);
    const channel = roomChannel(this.#listener, roomId);
    const ticket = JSON.stringify([channel, randomUUID()]);
    const fail = (error: Error) => {
      this.#setTrouble(`Redis could not load a room (${error.message}).`);
      if (this.#subscriptions.get(channel)?.ticket === ticket) this.#dropRoom(roomId);
    };
    const started = this.#listener
      .subscribe(this.#inbox, channel)
      .then(
        () => void this.#commands.publishSnapshot(roomKey(roomId), this.#inbox, ticket).catch(fail),
        fail,
      );
    this.#subscriptions.set(channel, { roomId, ticket, started });
    return 'later';
  }

  write(roomId: string, change: Change): 'later' | 'unavailable' {
    const subscription = this.#subscriptions.get(roomChannel(this.#listener, roomId));
    const bytes = WRITE_OVERHEAD_BYTES + storedBytes(roomId, change.name, change.value);
    if (!subscription || !this.#window.admit(change.writerId, bytes)) return 'unavailable';
    const answered: Promise<void> = subscription.started.then(async () => {
      const refusal = await this.#submit(roomId, change);
      if (refusal) this.#refuseWriter(change.writerId, refusal);
      await this.#hearAllPublished();
      this.#window.release(change.writerId, bytes);
      this.#unanswered.delete(answered);
    });
    this.#unanswered.add(answered);
    return 'later';
  }

  release(roomId: string): void {
    const channel = roomChannel(this.#listener, roomId);
    this.#subscriptions.delete(channel);
    // This fails only when the connection is lost, and the subscription with it.
    this.#listener.unsubscribe(channel).catch(() => {});
  }

  roomIds(): AsyncIterable<string[]> {
    return new RedisEditor(this.#commands).roomIds();
  }

  read(roomId: string): Promise<Variables> {
    return new RedisEditor(this.#commands).read(roomId);
  }

  clear(roomId: string): Promise<void> {
    return new RedisEditor(this.#commands).replace(roomId, new Map());
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    clearTimeout(this.#timer);
    await Promise.all(this.#unanswered);
    this.#commands.disconnect();
    this.#listener.disconnect();
  }

  async #submit(roomId: string, change: Change): Promise<Refusal | undefined> {
    const settings = this.#settings;
    try {
      const verdict = await this.#commands.writeVariable(
        ...writeArguments(this.#commands, this.#id, roomId, change, settings),
      );
      if (verdict === 'done') return undefined;
      return (verdict === 'variables' ? extraVariable : storageFull)(change.name, settings);
    } catch (error) {
      this.#setTrouble(`Redis did not take a write (${(error as Error).message}).`);
      return storeUnavailable;
    }
  }

  /** The answer to a ping queues behind all that Redis has published. Writes answered together share one. */
  #hearAllPublished(): Promise<unknown> {
    this.#nextPing ??= nextTurn().then(() => {
      this.#nextPing = undefined;
      return Promise.allSettled([this.#listener.ping()]);
    });
    return this.#nextPing;
  }

  #refuseWriter(writerId: number, refusal: Refusal): void {
    this.#owner.act((cloud, nowMs) => {
      const writer = cloud.connections.get(writerId);
      if (writer) cloud.refuse(writer, refusal, nowMs);
    });
  }

  #handleSnapshot(message: string): void {
    const [ticket = '', ...fields] = message.split('\n');
    const subscription = this.#subscriptions.get(JSON.parse(ticket)[0]);
    if (subscription?.ticket !== ticket) return;
    this.#tell(subscription, (rooms, nowMs) =>
      rooms.handleLoaded(subscription.roomId, parseFields(fields), nowMs),
    );
  }

  #handleChange(channel: string, message: string): void {
    const subscription = this.#subscriptions.get(channel);
    if (!subscription) return;
    this.#tell(subscription, (rooms, nowMs) => {
      const [serverId, writerId, name, value]: Published = JSON.parse(message);
      rooms.handleChange(
        subscription.roomId,
        { name, value, writerId: serverId === this.#id ? writerId : 0 },
        nowMs,
      );
    });
  }

  #tell({ roomId }: Subscription, news: (rooms: Rooms, nowMs: number) => void): void {
    try {
      this.#owner.act((cloud, nowMs) => news(cloud.rooms, nowMs));
    } catch {
      this.#setTrouble(`Room ${quote(roomId)} in Redis is damaged. Restore it, or delete its key.`);
      this.#dropRoom(roomId);
    }
  }

  /** Changes may have been missed, so every client must come back for a fresh snapshot. */
  #handleLoss(): void {
    if (this.#isClosed) return;
    if (this.#isConnected) this.trouble = undefined;
    this.#isConnected = false;
    this.#setTrouble('The connection to Redis is lost. Clients are turned away until it is back.');
    for (const { roomId } of this.#subscriptions.values()) this.#dropRoom(roomId);
  }

  #dropRoom(roomId: string): void {
    this.#owner.act((cloud, nowMs) => {
      const room = cloud.rooms.byId.get(roomId);
      if (!room) return;
      for (const connection of room.connections) cloud.refuse(connection, storeUnavailable, nowMs);
      cloud.rooms.release(room);
    });
  }

  /** A write, so that a Redis that is full or read-only shows as failing. It also notices a silent link. */
  async #check(): Promise<void> {
    const pings = await Promise.allSettled([this.#commands.ping(), this.#listener.ping()]);
    if (this.#isClosed) return;
    if (pings.every(({ status }) => status === 'fulfilled')) {
      this.#isConnected = true;
      await this.#commands.incrby(BYTES_KEY, 0).then(
        (usedBytes) => {
          this.usedBytes = usedBytes;
          this.#setTrouble(undefined);
        },
        (error: Error) => this.#setTrouble(`Redis takes no writes (${error.message}).`),
      );
    } else {
      this.#handleLoss();
      for (const [index, redis] of [this.#commands, this.#listener].entries()) {
        if (pings[index]?.status === 'rejected' && redis.status === 'ready') redis.disconnect(true);
      }
    }
    this.#timer?.refresh();
  }

  /** Only the first cause is reported, until all is well again. */
  #setTrouble(trouble: string | undefined): void {
    if ((trouble === undefined) === (this.trouble === undefined)) return;
    this.trouble = trouble;
    this.#owner.report(trouble);
  }
}
