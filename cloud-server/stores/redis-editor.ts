import { changesBetween, type Variables } from '../core/store.ts';
import type { RoomEditor } from './lasting-store.ts';
import { connectRedis, parseFields, roomKey, writeArguments } from './redis-schema.ts';

const NO_LIMITS = { maxVariables: Infinity, maxStoredBytes: Infinity };

/** Edits by the same script as the servers do, so their players see each change. */
export async function openRedisEditor(url: string): Promise<RoomEditor> {
  const redis = await connectRedis(url);
  const read = async (roomId: string): Promise<Variables> =>
    parseFields(Object.entries(await redis.hgetall(roomKey(roomId))).flat());
  return {
    read,
    async replace(roomId, variables) {
      const changes = changesBetween(await read(roomId), variables);
      await Promise.all(
        changes.map((change) => redis.writeVariable(...writeArguments(redis, '', roomId, change, NO_LIMITS))),
      );
    },
    close: async () => redis.disconnect(),
  };
}
