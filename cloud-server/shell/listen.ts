import { once } from 'node:events';
import { statSync, unlinkSync } from 'node:fs';
import type { Server } from 'node:http';
import { type AddressInfo, connect, isIPv6 } from 'node:net';
import type { Place } from '../types.ts';

const DEFAULT_PORT = 9080;
const DEFAULT_HOST = '127.0.0.1';
/** Deep enough for a whole school to reconnect at once. */
const ACCEPT_BACKLOG = 4096;
/** The least that any system allows. Node 20 silently listens on the start of a longer path. */
const MAX_SOCKET_PATH_BYTES = 103;

const ADVICE: Record<string, string> = {
  EADDRINUSE: 'it is already in use. Stop whatever uses it, or choose another with --port',
  EACCES: 'permission was denied. Ports below 1024 need special rights, and a socket needs a writable folder',
  EADDRNOTAVAIL: 'this machine has no such address. Give --host one of its own, or 0.0.0.0 for all',
  ENOTFOUND: 'the name is unknown. Give --host an address of this machine, or 0.0.0.0 for all',
};

/** A killed server leaves its socket file behind. Only one that nobody answers on is removed. */
async function removeDeadSocket(path: string): Promise<void> {
  if (!statSync(path, { throwIfNoEntry: false })?.isSocket()) return;
  const probe = connect(path);
  try {
    await once(probe, 'connect');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ECONNREFUSED') unlinkSync(path);
  } finally {
    probe.destroy();
  }
}

/** Starts listening, and returns the URL by which this machine reaches the server. */
export async function listen(
  server: Server,
  { port = DEFAULT_PORT, host = DEFAULT_HOST, socketPath }: Place,
): Promise<string> {
  // To Node, an empty host means every interface.
  if (!host) throw new Error('--host needs an address, such as 127.0.0.1, or 0.0.0.0 for all.');
  if (socketPath && Buffer.byteLength(socketPath) > MAX_SOCKET_PATH_BYTES)
    throw new Error(
      `Cannot listen on ${socketPath}: a socket's path has ${MAX_SOCKET_PATH_BYTES} bytes at most.`,
    );
  if (socketPath) await removeDeadSocket(socketPath);
  // Like a loopback port, the socket is open to every local user. Its folder can narrow that.
  const place = socketPath ? { path: socketPath, readableAll: true, writableAll: true } : { port, host };
  try {
    await once(server.listen({ ...place, backlog: ACCEPT_BACKLOG }), 'listening');
  } catch (cause) {
    const { code = '', message } = cause as NodeJS.ErrnoException;
    const where = socketPath ?? `port ${port} of ${host}`;
    throw Object.assign(new Error(`Cannot listen on ${where}: ${ADVICE[code] ?? message}.`, { cause }), {
      code,
    });
  }
  if (socketPath) return `ws+unix://${socketPath}`;
  const bound = server.address() as AddressInfo;
  const address = bound.address === '0.0.0.0' || bound.address === '::' ? DEFAULT_HOST : bound.address;
  return `ws://${isIPv6(address) ? `[${address}]` : address}:${bound.port}`;
}
