import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { isIP } from 'node:net';
import type { Duplex } from 'node:stream';
import { Cloud, type CloudOptions } from './core/cloud.ts';
import { Gateway } from './shell/gateway.ts';
import { listen } from './shell/listen.ts';
import { openStore } from './stores/open-store.ts';
import type { PersistentStore } from './stores/persistent-store.ts';
import type { CloudServer, CloudServerOptions } from './types.ts';

/** What `cloudpost serve` adds around the cloud: its pages and its log. */
export interface App {
  handleRequest(request: IncomingMessage, response: ServerResponse): void;
  /** Says whether it took the socket. */
  handleUpgrade(request: IncomingMessage, stream: Duplex, head: Buffer): boolean;
  reportStore(trouble: string | undefined): void;
  close(): void;
}

export type AppFactory = (gateway: Gateway, store: PersistentStore | undefined) => App;

/** Sockets beyond `maxClients`, so that those turned away can be told why, and pages still load. */
const SPARE_SOCKETS = 1000;
const REQUEST_TIMEOUT_MS = 10_000;
/** Bounds the requests that a client can queue without reading any answer. Browsers just open another socket. */
const MAX_REQUESTS_PER_SOCKET = 100;

const bareApp: App = {
  handleRequest: (_request, response) => void response.writeHead(426).end('Connect with a WebSocket.\n'),
  handleUpgrade: () => false,
  reportStore: (trouble) => trouble && process.emitWarning(trouble),
  close() {},
};

function addressOf(request: IncomingMessage, trustProxy: boolean): string {
  // Only the last entry is the proxy's own word: a client can put anything before it.
  const forwarded = trustProxy
    ? `${request.headers['x-forwarded-for']}`.split(',').at(-1)?.trim()
    : undefined;
  return forwarded && isIP(forwarded) ? forwarded : (request.socket.remoteAddress ?? 'local');
}

/** A broken socket closes by itself. */
function ignore(): void {}

function joinParts(store: PersistentStore | undefined, options: CloudOptions, createApp: AppFactory) {
  const gateway = new Gateway(options, store);
  const app = createApp(gateway, store);
  store?.serve({ act: (action) => gateway.act(action), report: (trouble) => app.reportStore(trouble) });
  return { store, gateway, app };
}

/** Puts the store, the cloud and the app behind one port. */
export async function startServer(
  options: CloudServerOptions,
  createApp: AppFactory = () => bareApp,
): Promise<CloudServer> {
  const { port, host, socketPath, data, store: storeUrl, trustProxy = false, ...cloudOptions } = options;
  // A cloud costs nothing to make, and this one refuses bad options before anything has been opened.
  const { settings } = new Cloud(cloudOptions);
  const http = createServer({
    headersTimeout: REQUEST_TIMEOUT_MS,
    requestTimeout: REQUEST_TIMEOUT_MS,
    connectionsCheckingInterval: 1000,
  });
  http.maxConnections = settings.maxClients + SPARE_SOCKETS;
  http.maxRequestsPerSocket = MAX_REQUESTS_PER_SOCKET;
  // The port comes first, since a second server on it should hear of that, not of the data folder.
  const listening = listen(http, { port, host, socketPath });
  const opening = listening
    .then(() => openStore({ data, store: storeUrl }, settings))
    .then((store) => joinParts(store, cloudOptions, createApp));
  // Whoever comes while the store is still opening waits for it.
  http.on('request', (request, response) =>
    opening.then(
      ({ app }) => app.handleRequest(request, response),
      () => response.destroy(),
    ),
  );
  http.on('upgrade', (request, stream, head) => {
    stream.on('error', ignore);
    opening.then(
      ({ app, gateway }) => {
        if (!app.handleUpgrade(request, stream, head))
          gateway.accept(request, stream, head, addressOf(request, trustProxy));
      },
      () => stream.destroy(),
    );
  });
  const { store, gateway, app } = await opening.catch((error) => {
    http.close().closeAllConnections();
    throw error;
  });

  async function stop(): Promise<void> {
    const closed = new Promise((resolve) => http.close(resolve));
    app.close();
    gateway.close();
    http.closeAllConnections();
    await Promise.all([store?.close(), closed]);
  }

  let stopping: Promise<void> | undefined;
  const close = () => {
    stopping ??= stop();
    return stopping;
  };
  return {
    url: await listening,
    setFaults: (faults) => gateway.act((cloud, nowMs) => cloud.setFaults(faults, nowMs)),
    close,
    [Symbol.asyncDispose]: close,
  };
}
