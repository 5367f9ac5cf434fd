import { once } from 'node:events';
import { type AddressInfo, connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';
import { onTestFinished } from 'vitest';

/** Stands in for a load balancer: one address, whose new connections go to whichever server is `target`. */
export async function startBalancer(target: string) {
  const balancer = { url: '', target };
  const server = createServer((client) => {
    pipeline(client, connect(Number(new URL(balancer.target).port), '127.0.0.1'), client, () =>
      client.destroy(),
    );
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  balancer.url = `ws://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return balancer;
}
