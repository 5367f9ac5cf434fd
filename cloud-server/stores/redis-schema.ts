import { Valkey } from 'iovalkey';
import type { Change, Variables } from '../core/store.ts';
import { describePlace } from './choose-place.ts';

const FORMAT_VERSION = '1';
const FORMAT_KEY = 'cloudpost:format';
export const ROOM_PREFIX = 'cloudpost:room:';
export const BYTES_KEY = 'cloudpost:bytes';
const ANSWER_TIMEOUT_MS = 5000;

/** Redis runs one script at a time, so storing and publishing together gives each room one order of writes. */
const WRITE = `
local room, bytes = KEYS[1], KEYS[2]
local channel, message, name, value = ARGV[1], ARGV[2], ARGV[3], ARGV[4]
local labelBytes, maxVariables, maxBytes = tonumber(ARGV[5]), tonumber(ARGV[6]), tonumber(ARGV[7])
local function size(json)
  if not json or json == '' then return 0 end
  return labelBytes + #json - (json:sub(1, 1) == '"' and 2 or 0)
end
local old = redis.call('HGET', room, name)
if not old and value ~= '' and redis.call('HLEN', room) >= maxVariables then return 'variables' end
local growth = size(value) - size(old)
if growth > 0 and tonumber(redis.call('GET', bytes) or 0) + growth > maxBytes then return 'bytes' end
if value == '' then redis.call('HDEL', room, name) else redis.call('HSET', room, name, value) end
if growth ~= 0 then redis.call('INCRBY', bytes, growth) end
redis.call('PUBLISH', channel, message)
return 'done'`;

/** The snapshot is published too, so that it takes its true place among the writes that the asker hears. */
const SNAPSHOT = `
local fields = redis.call('HGETALL', KEYS[1])
redis.call('PUBLISH', ARGV[1], ARGV[2] .. '\\n' .. table.concat(fields, '\\n'))`;

export type Verdict = 'done' | 'variables' | 'bytes';
type Argument = string | number;

export interface Redis extends Valkey {
  writeVariable(...values: Argument[]): Promise<Verdict>;
  publishSnapshot(roomKey: string, channel: string, ticket: string): Promise<null>;
}

/** A change as it is published, with the server and the connection that made it. */
export type Published = [serverId: string, writerId: number, name: string, value?: Change['value']];

export function roomKey(roomId: string): string {
  return `${ROOM_PREFIX}${JSON.stringify(roomId).slice(1, -1)}`;
}

/** Unlike keys, channels are common to all of a server's databases. */
export function roomChannel(redis: Redis, roomId: string): string {
  return `${redis.options.db}:${roomKey(roomId)}`;
}

export function writeArguments(
  redis: Redis,
  serverId: string,
  roomId: string,
  { name, value, writerId }: Change,
  limits: { maxVariables: number; maxStoredBytes: number },
): Argument[] {
  const message: Published =
    value === undefined ? [serverId, writerId, name] : [serverId, writerId, name, value];
  const keys = [roomKey(roomId), BYTES_KEY];
  const variable = [JSON.stringify(name), JSON.stringify(value) ?? '', roomId.length + name.length];
  const bounds = [limits.maxVariables, limits.maxStoredBytes].map((limit) =>
    Math.min(limit, Number.MAX_SAFE_INTEGER),
  );
  return [...keys, roomChannel(redis, roomId), JSON.stringify(message), ...variable, ...bounds];
}

/** Reads a room's hash, given as names and values in turn. Both are JSON. */
export function parseFields(fields: string[]): Variables {
  const variables: Variables = new Map();
  for (let index = 0; index + 1 < fields.length; index += 2) {
    variables.set(JSON.parse(fields[index] as string), JSON.parse(fields[index + 1] as string));
  }
  return variables;
}

function checkUrl(typed: string): string {
  const url = typed.trim().replace(/^valkey/i, 'redis');
  const isUrl = /^rediss?:\/\/./.test(url) && URL.canParse(url) && /^\/?\d*$/.test(new URL(url).pathname);
  if (isUrl && !/%(?![\da-f]{2})/i.test(url)) return url;
  throw new Error(
    url.includes('@')
      ? 'The store should be a URL such as redis://:password@127.0.0.1:6379. In a password, write % # / ? as %25 %23 %2F %3F.'
      : 'The store should be a URL such as redis://127.0.0.1:6379. For a folder, use --data.',
  );
}

export async function connectRedis(typedUrl: string): Promise<Redis> {
  const url = checkUrl(typedUrl);
  // Nothing is kept or repeated across a reconnection: a late write would break its room's order.
  const redis = new Valkey(url, {
    lazyConnect: true,
    enableOfflineQueue: false,
    autoResubscribe: false,
    autoResendUnfulfilledCommands: false,
    maxRetriesPerRequest: 0,
    connectTimeout: ANSWER_TIMEOUT_MS,
    commandTimeout: ANSWER_TIMEOUT_MS,
    scripts: {
      writeVariable: { lua: WRITE, numberOfKeys: 2 },
      publishSnapshot: { lua: SNAPSHOT, numberOfKeys: 1 },
    },
  }) as Redis;
  let cause: Error | undefined;
  redis.on('error', (error) => {
    cause = error;
  });
  try {
    await redis.connect();
    // A database that does not exist is only an event, after which the library would carry on in database 0.
    if (cause) throw cause;
    await redis.setnx(FORMAT_KEY, FORMAT_VERSION);
    const version = await redis.get(FORMAT_KEY);
    if (version !== FORMAT_VERSION)
      throw new Error(`it has format ${version}, and this cloudpost reads format ${FORMAT_VERSION}`);
    return redis;
  } catch (error) {
    redis.disconnect();
    throw new Error(
      `Cannot use the store at ${describePlace({ store: url })}: ${(cause ?? (error as Error)).message}. Check that it is running, and check the URL.`,
    );
  }
}
