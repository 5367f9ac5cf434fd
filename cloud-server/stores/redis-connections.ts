import { randomUUID } from 'node:crypto';
import { describeLocation } from './location.ts';
import { connectRedis, explainRedisError } from './redis-client.ts';
import { BYTES_KEY, PROBE_ROOM, type Redis, roomChannel, roomKey } from './redis-schema.ts';

export type Health =
  | { state: 'healthy'; usedBytes: number }
  /** Rooms can still be read, as when Redis is out of memory. */
  | { state: 'full'; cause: string }
  /** Only new connections can help. */
  | { state: 'unusable'; cause: string }
  | { state: 'reconnecting' };

/** A server's two connections to Redis. One that has subscribed can do little else. */
export class RedisConnections {
  readonly serverId = randomUUID();
  /** Where this server's snapshots are published. */
  readonly replyChannel = `cloudpost:server:${this.serverId}`;
  readonly commands: Redis;
  readonly subscriber: Redis;

  static async open(url: string): Promise<RedisConnections> {
    const commands = await connectRedis(url);
    const subscriber = await connectRedis(url).catch((error) => {
      commands.disconnect();
      throw error;
    });
    const connections = new RedisConnections(commands, subscriber);
    const health = await connections.checkHealth();
    if (health.state !== 'unusable') return connections;
    connections.close();
    throw new Error(`Cannot use the store at ${describeLocation({ store: url })}: ${health.cause}`);
  }

  private constructor(commands: Redis, subscriber: Redis) {
    this.commands = commands;
    this.subscriber = subscriber;
  }

  /** Does all that a join and a write do, so that the answer holds for clients. It also notices a silent link. */
  async checkHealth(): Promise<Health> {
    const { commands, subscriber, replyChannel } = this;
    if (commands.status !== 'ready' || subscriber.status !== 'ready') return { state: 'reconnecting' };
    try {
      await Promise.all([
        subscriber.subscribe(replyChannel, roomChannel(subscriber, PROBE_ROOM)),
        commands.publishSnapshot(roomKey(PROBE_ROOM), replyChannel, '[]'),
      ]);
      return { state: 'healthy', usedBytes: await commands.incrby(BYTES_KEY, 0) };
    } catch (error) {
      // After a failover the error is READONLY: our sockets stay on the old primary, though its address has moved on.
      const cause = explainRedisError(error as Error);
      return { state: cause.startsWith('OOM') ? 'full' : 'unusable', cause };
    }
  }

  /** Both together, so that they end up on the same machine. */
  reconnect(): void {
    for (const redis of [this.commands, this.subscriber])
      if (redis.status === 'ready') redis.disconnect(true);
  }

  close(): void {
    this.commands.disconnect();
    this.subscriber.disconnect();
  }
}
