import type { Variables } from '../core/store.ts';
import type { RoomEditor } from './persistent-store.ts';
import { connectRedis, explainRedisError } from './redis-client.ts';
import {
  PROBE_ROOM,
  parseFields,
  type Redis,
  ROOM_PREFIX,
  roomChannel,
  roomKey,
  sendRoom,
} from './redis-schema.ts';

const KEYS_PER_SCAN = 1000;

/** Publishes its changes as the servers do, so that their players see them. */
export class RedisEditor implements RoomEditor {
  readonly isNew = false;
  #redis: Redis;

  static async open(url: string): Promise<RedisEditor> {
    return new RedisEditor(await connectRedis(url));
  }

  constructor(redis: Redis) {
    this.#redis = redis;
  }

  async *roomIds(): AsyncIterable<string[]> {
    for await (const keys of this.#redis.scanStream({ match: `${ROOM_PREFIX}*`, count: KEYS_PER_SCAN }))
      yield keys.map((key: string) => JSON.parse(`"${key.slice(ROOM_PREFIX.length)}"`));
  }

  async read(roomId: string): Promise<Variables> {
    return parseFields(Object.entries(await this.#redis.hgetall(roomKey(roomId))).flat());
  }

  async replace(roomId: string, variables: Variables): Promise<void> {
    const redis = this.#redis;
    // A script that may not publish fails only after it has written.
    await redis.publish(roomChannel(redis, PROBE_ROOM), '').catch((error) => {
      throw new Error(`Cannot change the room: ${explainRedisError(error)}`);
    });
    await sendRoom(redis, roomId, variables);
  }

  async close(): Promise<void> {
    this.#redis.disconnect();
  }
}
