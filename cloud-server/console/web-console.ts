import { createHash, timingSafeEqual } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';
import { WebSocketServer } from 'ws';
import { HTML, isCrossSite, pathOf, refuseUpgrade, reply } from '../../common/reply.ts';
import type { Gateway } from '../shell/gateway.ts';
import type { PersistentStore } from '../stores/persistent-store.ts';
import { MARKUP } from './markup.ts';
import { RefusalHistory } from './refusal-history.ts';
import { STYLES } from './styles.ts';
import { type Watched, Watcher } from './watcher.ts';

const MAX_COMMAND_BYTES = 16 * 1024;
const MAX_WATCHERS = 16;

const PAGE_HEADERS = new Map([
  [
    'Content-Security-Policy',
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; frame-ancestors 'none'; base-uri 'none'",
  ],
  ['Cross-Origin-Opener-Policy', 'same-origin'],
  ['Referrer-Policy', 'no-referrer'],
]);

function digest(text: string): Buffer {
  return createHash('sha256').update(text).digest();
}

/**
 * Serves the console. The page itself holds no data: all comes over a socket that needs the token. The token stays
 * in the link's fragment, never in a cookie or in storage, where a game served from this same port could reach it.
 */
export class WebConsole {
  #watched: Watched;
  #tokenDigest: Buffer;
  #feeds = new WebSocketServer({
    noServer: true,
    maxPayload: MAX_COMMAND_BYTES,
    handleProtocols: () => 'console',
  });

  constructor(gateway: Gateway, store: PersistentStore | undefined, token: string) {
    this.#watched = { gateway, store, refusals: new RefusalHistory() };
    this.#tokenDigest = digest(token);
    gateway.cloud.observers.add(this.#watched.refusals);
  }

  async handleRequest(request: IncomingMessage, response: ServerResponse): Promise<boolean> {
    const file = /^\/console(?:\/([a-z-]+\.js|styles\.css)?)?$/.exec(pathOf(request));
    if (!file) return false;
    response.setHeaders(PAGE_HEADERS);
    if (file[1] === undefined) return reply(response, 200, MARKUP, HTML);
    if (file[1] === 'styles.css') return reply(response, 200, STYLES, 'text/css; charset=utf-8');
    const script = await readFile(new URL(`page/${file[1]}`, import.meta.url)).catch(() => undefined);
    return script
      ? reply(response, 200, script, 'text/javascript; charset=utf-8')
      : reply(response, 404, 'Not found.\n');
  }

  handleUpgrade(request: IncomingMessage, stream: Duplex, head: Buffer): boolean {
    if (pathOf(request) !== '/console/feed') return false;
    const status = this.#refuse(request);
    if (status) refuseUpgrade(stream, status);
    else this.#feeds.handleUpgrade(request, stream, head, (socket) => new Watcher(socket, this.#watched));
    return true;
  }

  close(): void {
    for (const socket of this.#feeds.clients) socket.terminate();
  }

  #refuse(request: IncomingMessage): string | undefined {
    // A subprotocol is the one header that a page may set on a socket, and unlike a query it stays out of proxies' logs.
    const token = /^console, *(\S+)$/.exec(request.headers['sec-websocket-protocol'] ?? '')?.[1] ?? '';
    if (!timingSafeEqual(digest(token), this.#tokenDigest)) return '401 Unauthorized';
    if (isCrossSite(request)) return '403 Forbidden';
    return this.#feeds.clients.size >= MAX_WATCHERS ? '503 Service Unavailable' : undefined;
  }
}
