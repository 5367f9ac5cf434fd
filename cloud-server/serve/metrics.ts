import { Counter, collectDefaultMetrics, Gauge, Registry } from 'prom-client';
import type { Gateway } from '../shell/gateway.ts';
import type { PersistentStore } from '../stores/persistent-store.ts';

/** Every metric reads the server's own counts when it is scraped. None names a room or a user. */
export function createMetrics({ cloud, backlog }: Gateway, store: PersistentStore | undefined): Registry {
  const register = new Registry();
  collectDefaultMetrics({ register });
  const describe = (name: string, help: string) => ({
    name: `cloudpost_${name}`,
    help,
    registers: [register],
  });
  const gauge = (name: string, help: string, read: () => number) =>
    new Gauge({
      ...describe(name, help),
      collect() {
        this.set(read());
      },
    });
  const counter = (name: string, help: string, read: () => number) =>
    new Counter({
      ...describe(name, help),
      collect() {
        this.reset();
        this.inc(read());
      },
    });

  gauge('clients', 'Open connections.', () => cloud.connections.size);
  gauge('rooms', 'Rooms in memory.', () => cloud.rooms.byId.size);
  gauge('stored_bytes', 'Size of all variables, as the limit counts it.', () => cloud.rooms.store.usedBytes);
  gauge('queued_bytes', 'Bytes waiting for slow readers.', () => backlog.totalBytes);
  gauge('store_healthy', '1 while variables can be saved and read.', () => (store?.trouble ? 0 : 1));
  counter('connections_total', 'Connections opened.', () => cloud.counts.connections);
  counter('writes_total', 'Writes accepted.', () => cloud.counts.writes);
  counter('deliveries_total', 'Updates relayed, once for each reader.', () => cloud.counts.deliveries);
  new Counter({
    ...describe('refusals_total', 'Writes and clients turned away.'),
    labelNames: ['kind'],
    collect() {
      this.reset();
      for (const [kind, count] of cloud.counts.refusalsByKind) this.inc({ kind }, count);
    },
  });
  return register;
}
