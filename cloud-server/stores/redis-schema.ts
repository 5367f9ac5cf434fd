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
 * Stores, counts and publishes one change. Names and values are JSON, and an empty value deletes. Sizes are those
 * of `storedBytes`, so a name counts in UTF-16 units.
 */
const PUT = String.raw`
local room, bytes, closedMark = unpack(KEYS)
local channel, messageStart, roomIdLength = unpack(ARGV, 1, 3)
local function nameLength(json)
  return #json:gsub('\\[^u]', '.'):gsub('\\u....', '.'):gsub('[\128-\191]', ''):gsub('[\240-\247]', '..') - 2
end
local function valueLength(json)
  return #json - (json:sub(1, 1) == '"' and 2 or 0)
end
local function get(name)
  return redis.call('HGET', room, name) or ''
end
local function growthOf(name, old, new)
  local growth = valueLength(new) - valueLength(old)
  if old == '' then growth = growth + roomIdLength + nameLength(name) end
  if new == '' then growth = growth - roomIdLength - nameLength(name) end
  return growth
end
local function put(name, old, new)
  if new == '' then redis.call('HDEL', room, name) else redis.call('HSET', room, name, new) end
  local growth = growthOf(name, old, new)
  if growth ~= 0 then redis.call('INCRBY', bytes, growth) end
  redis.call('PUBLISH', channel, messageStart .. name .. (new == '' and '' or ',' .. new) .. ']')
end`;

/**
 * The rules of `Rooms.write`, for a room that only Redis knows for sure. Redis runs one script at a time, so storing
 * and publishing together gives each room one order of writes. A refusal that closes the writer leaves a mark,
 * which stops the writes that were already on their way behind it.
 */
const WRITE = `${PUT}
local name, value, newName, maxVariables, maxBytes, closesOnExtra = unpack(ARGV, 4)
local function refuse(limit, closes)
  if closes then redis.call('SET', closedMark, 1, 'EX', 60) end
  return limit
end
if redis.call('EXISTS', closedMark) == 1 then return end
local old = get(name)
if value == '' then
  if old == '' then return end
  put(name, old, '')
  if newName ~= '' then put(newName, get(newName), old) end
  return
end
if old == '' and redis.call('HLEN', room) >= tonumber(maxVariables) then return refuse('variables', closesOnExtra == 'true') end
local growth = growthOf(name, old, value)
if growth > 0 and (redis.call('GET', bytes) or 0) + growth > tonumber(maxBytes) then return refuse('bytes', true) end
put(name, old, value)`;

/** The changes of `changesBetween`, as one script, so that no write and no broken link comes between them. */
const REPLACE = `${PUT}
local isWanted = {}
for at = 4, #ARGV, 2 do isWanted[ARGV[at]] = true end
for _, name in ipairs(redis.call('HKEYS', room)) do
  if not isWanted[name] then put(name, get(name), '') end
end
for at = 4, #ARGV, 2 do put(ARGV[at], get(ARGV[at]), ARGV[at + 1]) end`;

/** The snapshot is published too, so that it takes its true place among the writes that the asker hears. */
const SNAPSHOT = `
local fields = redis.call('HGETALL', KEYS[1])
redis.call('PUBLISH', ARGV[1], ARGV[2] .. '\\n' .. table.concat(fields, '\\n'))`;

export const SCRIPTS = {
  writeVariable: { lua: WRITE, numberOfKeys: 3 },
  replaceRoom: { lua: REPLACE, numberOfKeys: 3 },
  publishSnapshot: { lua: SNAPSHOT, numberOfKeys: 1 },
};

type ExceededLimit = 'variables' | 'bytes';
type Limits = Pick<Settings, 'maxVariables' | 'maxStoredBytes' | 'closesOnExtraVariable'>;

export interface Redis extends Valkey {
  writeVariable(...values: (string | number)[]): Promise<ExceededLimit | null>;
  replaceRoom(...values: (string | number)[]): Promise<null>;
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

/** The keys, and the arguments that `PUT` takes. */
function putArguments(redis: Redis, serverId: string, writerId: number, roomId: string): (string | number)[] {
  const keys = [roomKey(roomId), BYTES_KEY, `cloudpost:closed:${serverId}:${writerId}`];
  return [...keys, roomChannel(redis, roomId), `["${serverId}",${writerId},`, roomId.length];
}

export async function sendRoom(redis: Redis, roomId: string, variables: Variables): Promise<void> {
  const fields = [...variables].flat().map((field) => JSON.stringify(field));
  await redis.replaceRoom(...putArguments(redis, '', 0, roomId), ...fields);
}

export function sendWrite(
  redis: Redis,
  serverId: string,
  roomId: string,
  { name, value, newName, writerId }: Write,
  limits: Limits,
): Promise<ExceededLimit | null> {
  return redis.writeVariable(
    ...putArguments(redis, serverId, writerId, roomId),
    JSON.stringify(name),
    JSON.stringify(value) ?? '',
    JSON.stringify(newName) ?? '',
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
