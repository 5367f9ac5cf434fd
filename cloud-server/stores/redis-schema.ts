import type { Valkey } from 'iovalkey';
import type { Settings } from '../core/profiles.ts';
import type { Change, Variables, Write } from '../core/store.ts';

export const FORMAT_VERSION = '1';
export const FORMAT_KEY = 'cloudpost:format';
export const ROOM_PREFIX = 'cloudpost:room:';
export const BYTES_KEY = 'cloudpost:bytes';
/** No client can join this room, so its channel serves to test what the Redis user may do. */
export const PROBE_ROOM = '';

/**
 * The rules of `Rooms.write`, for a room that only Redis knows for sure. Redis runs one script at a time, so storing
 * and publishing together gives each room one order of writes. A refusal that closes the writer leaves a mark,
 * which stops the writes that were already on their way behind it.
 */
const WRITE = `
local room, bytes, closedMark = unpack(KEYS)
local channel, messageStart, name, labelBytes, value, newName, newLabelBytes, maxVariables, maxBytes, closesOnExtra = unpack(ARGV)
local function size(label, json)
  if not json or json == '' then return 0 end
  return label + #json - (json:sub(1, 1) == '"' and 2 or 0)
end
local function put(field, label, old, new)
  if new == '' then redis.call('HDEL', room, field) else redis.call('HSET', room, field, new) end
  local growth = size(label, new) - size(label, old)
  if growth ~= 0 then redis.call('INCRBY', bytes, growth) end
  redis.call('PUBLISH', channel, messageStart .. field .. (new == '' and '' or ',' .. new) .. ']')
end
local function refuse(limit, closes)
  if closes then redis.call('SET', closedMark, 1, 'EX', 60) end
  return limit
end
if redis.call('EXISTS', closedMark) == 1 then return end
local old = redis.call('HGET', room, name)
if value == '' then
  if not old then return end
  put(name, labelBytes, old, '')
  if newName ~= '' then put(newName, newLabelBytes, redis.call('HGET', room, newName), old) end
  return
end
if not old and redis.call('HLEN', room) >= tonumber(maxVariables) then return refuse('variables', closesOnExtra == 'true') end
local growth = size(labelBytes, value) - size(labelBytes, old)
if growth > 0 and (redis.call('GET', bytes) or 0) + growth > tonumber(maxBytes) then return refuse('bytes', true) end
put(name, labelBytes, old, value)`;

/** The snapshot is published too, so that it takes its true place among the writes that the asker hears. */
const SNAPSHOT = `
local fields = redis.call('HGETALL', KEYS[1])
redis.call('PUBLISH', ARGV[1], ARGV[2] .. '\\n' .. table.concat(fields, '\\n'))`;

export const SCRIPTS = {
  writeVariable: { lua: WRITE, numberOfKeys: 3 },
  publishSnapshot: { lua: SNAPSHOT, numberOfKeys: 1 },
};

type ExceededLimit = 'variables' | 'bytes';
type Limits = Pick<Settings, 'maxVariables' | 'maxStoredBytes' | 'closesOnExtraVariable'>;

export interface Redis extends Valkey {
  writeVariable(...values: (string | number)[]): Promise<ExceededLimit | null>;
  publishSnapshot(roomKey: string, channel: string, requestId: string): Promise<null>;
}

/** A change as it is published, with the server and the connection that made it. */
export type ChangeMessage = [serverId: string, writerId: number, name: string, value?: Change['value']];

export function roomKey(roomId: string): string {
  return `${ROOM_PREFIX}${JSON.stringify(roomId).slice(1, -1)}`;
}

/** Unlike keys, channels are common to all of a server's databases. */
export function roomChannel(redis: Redis, roomId: string): string {
  return `${redis.options.db}:${roomKey(roomId)}`;
}

export function sendWrite(
  redis: Redis,
  serverId: string,
  roomId: string,
  { name, value, newName, writerId }: Write,
  limits: Limits,
): Promise<ExceededLimit | null> {
  return redis.writeVariable(
    roomKey(roomId),
    BYTES_KEY,
    `cloudpost:closed:${serverId}:${writerId}`,
    roomChannel(redis, roomId),
    `["${serverId}",${writerId},`,
    JSON.stringify(name),
    roomId.length + name.length,
    JSON.stringify(value) ?? '',
    JSON.stringify(newName) ?? '',
    roomId.length + (newName?.length ?? 0),
    Math.min(limits.maxVariables, Number.MAX_SAFE_INTEGER),
    Math.min(limits.maxStoredBytes, Number.MAX_SAFE_INTEGER),
    `${limits.closesOnExtraVariable}`,
  );
}

/** Reads a room's hash, given as names and values in turn. Both are JSON. */
export function parseFields(fields: string[]): Variables {
  const variables: Variables = new Map();
  for (let index = 0; index + 1 < fields.length; index += 2) {
    variables.set(JSON.parse(fields[index] as string), JSON.parse(fields[index + 1] as string));
  }
  return variables;
}
