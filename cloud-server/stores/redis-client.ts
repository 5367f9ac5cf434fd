import { isIP } from 'node:net';
import { Valkey } from 'iovalkey';
import { describeLocation } from './location.ts';
import { FORMAT_KEY, FORMAT_VERSION, type Redis, SCRIPTS } from './redis-schema.ts';

const ANSWER_TIMEOUT_MS = 5000;

/** Redis's own words, and for a missing permission, what to allow. */
export function explainRedisError({ message }: Error): string {
  return /^NOPERM|\bACL\b|can't (publish|access)/.test(message)
    ? `${message}; the Redis user needs the ACL rules ~cloudpost:* &*cloudpost:* +@all -@dangerous +info`
    : message;
}

/** Node sends no SNI unless asked, and hosted Redis services route by it. It may not be an address. */
function tlsOptions({ protocol, hostname }: URL): { servername?: string } | undefined {
  if (protocol !== 'rediss:') return undefined;
  return isIP(hostname) || hostname.startsWith('[') ? {} : { servername: hostname };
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
    tls: tlsOptions(new URL(url)),
    scripts: SCRIPTS,
  }) as Redis;
  let cause: Error | undefined;
  redis.on('error', (error) => {
    cause = error;
  });
  try {
    await redis.connect();
    // A database that does not exist is only an event, after which the library would carry on in database 0.
    if (cause) throw cause;
    // Only if it is missing: a Redis that is out of memory refuses SETNX, and its rooms must still be cleared.
    if (!(await redis.exists(FORMAT_KEY))) await redis.setnx(FORMAT_KEY, FORMAT_VERSION);
    const version = await redis.get(FORMAT_KEY);
    if (version !== FORMAT_VERSION)
      throw new Error(`it has format ${version}, and this cloudpost reads format ${FORMAT_VERSION}`);
    return redis;
  } catch (error) {
    redis.disconnect();
    throw new Error(
      `Cannot use the store at ${describeLocation({ store: url })}: ${explainRedisError(cause ?? (error as Error))}. Check that it is running, and check the URL.`,
    );
  }
}
