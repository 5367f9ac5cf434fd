import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

const PACKET_BYTES = 1460;

async function carry(from: Socket, to: Socket, bitsPerSecond: number) {
  let freeAtMs = 0;
  for await (const chunk of from) {
    // A late timer must not slow the link, and an idle link saves nothing up.
    freeAtMs = Math.max(freeAtMs, performance.now() - 5);
    for (let at = 0; at < chunk.length; at += PACKET_BYTES) {
      const packet = chunk.subarray(at, at + PACKET_BYTES);
      freeAtMs += (8000 * packet.length) / bitsPerSecond;
      if (freeAtMs > performance.now() + 1) await sleep(freeAtMs - performance.now());
      to.write(packet);
    }
  }
  to.end();
}

/** A slow link to a server on loopback. Its queues are the kernel's, which a peer cannot see. */
export async function startSlowProxy(
  url: string,
  { upBitsPerSecond = Infinity, downBitsPerSecond = Infinity },
) {
  const sockets: Socket[] = [];
  const server = createServer({ noDelay: true }, (near) => {
    const far = connect({ host: '127.0.0.1', port: Number(new URL(url).port), noDelay: true });
    sockets.push(near, far);
    const hangUp = () => [near, far].map((socket) => socket.destroy());
    for (const socket of [near, far]) socket.on('error', hangUp);
    carry(near, far, upBitsPerSecond).catch(hangUp);
    carry(far, near, downBitsPerSecond).catch(hangUp);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `ws://127.0.0.1:${(server.address() as AddressInfo).port}`,
    get connections() {
      return sockets.length / 2;
    },
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
