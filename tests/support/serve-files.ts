import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';

/** Serves pages and scripts from memory, on loopback. */
export async function serveFiles(files: Record<string, string | Uint8Array>) {
  const server = createServer((request, response) => {
    const path = (request.url ?? '').slice(1) || 'index.html';
    const type = path.endsWith('.js') ? 'text/javascript' : 'text/html';
    response.writeHead(path in files ? 200 : 404, { 'Content-Type': type }).end(files[path]);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    port: (server.address() as AddressInfo).port,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
