import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Logger } from 'pino';
import type { Registry } from 'prom-client';
import { type Handler, pathOf, reply } from '../../common/reply.ts';
import { WebConsole } from '../console/web-console.ts';
import type { AppFactory } from '../server.ts';
import { logCloud } from './log.ts';
import { servePoster } from './poster.ts';

const noGame: Handler = async (request, response) =>
  pathOf(request) === '/' &&
  reply(response, 200, 'This is a cloud variable server. Connect with a WebSocket.\n');

/** The pages and the log of `cloudpost serve`. */
export function appFactory(log: Logger, token: string, game = noGame): AppFactory {
  return (gateway, store) => {
    gateway.cloud.observers.add(logCloud(log));
    const webConsole = new WebConsole(gateway, store, token);
    let metrics: Promise<Registry> | undefined;

    const route: Handler = async (request, response) => {
      const path = pathOf(request);
      if (request.method !== 'GET' && request.method !== 'HEAD') {
        return reply(response.setHeader('Allow', 'GET, HEAD'), 405, 'Only GET and HEAD are answered here.\n');
      }
      if (path === '/healthz') {
        // The cause names a folder or a host, so it goes to the log and not to whoever asks.
        return store?.trouble ? reply(response, 503, 'store failing\n') : reply(response, 200, 'ok\n');
      }
      if (path === '/metrics') {
        metrics ??= import('./metrics.ts').then(({ createMetrics }) => createMetrics(gateway, store));
        const registry = await metrics;
        return reply(response, 200, await registry.metrics(), registry.contentType);
      }
      const isAnswered =
        (await webConsole.handleRequest(request, response)) ||
        (await game(request, response)) ||
        (game !== noGame && (await servePoster(request, response)));
      return isAnswered || reply(response, 404, 'Not found.\n');
    };

    function answer(request: IncomingMessage, response: ServerResponse): void {
      response.setHeader('X-Content-Type-Options', 'nosniff');
      route(request, response).catch((error: Error) => {
        log.error(`Could not answer a request: ${error.message}`);
        if (response.headersSent) response.destroy();
        else reply(response, 500, 'The server failed. Its log says why.\n');
      });
    }

    return {
      handleRequest(request, response) {
        // A request that is queued behind others waits its turn, or one socket could hold thousands of files open.
        if (response.socket) answer(request, response);
        else response.once('socket', () => answer(request, response));
      },
      handleUpgrade: (request, stream, head) => webConsole.handleUpgrade(request, stream, head),
      reportStore(trouble) {
        if (trouble) log.error(trouble);
        else log.warn('The store is working again.');
      },
      close: () => webConsole.close(),
    };
  };
}
