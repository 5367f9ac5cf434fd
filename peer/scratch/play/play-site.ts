import type { IncomingMessage } from 'node:http';
import { WebSocketServer } from 'ws';
import type { CloudControls, CloudHost } from '../../../common/embedding.ts';
import { type Handler, isCrossSite, pathOf, refuseUpgrade, reply } from '../../../common/reply.ts';
import { DEFAULT_ROOMS } from '../../client/settings.ts';
import { Feed } from './feed.ts';
import { playMarkup } from './markup.ts';
import { OWN_PATH, pageFiles } from './page-files.ts';
import { sendPage } from './pages.ts';
import type { WatchedGame } from './watched-game.ts';

/** The other commands' default, so that a bot or `watch` needs no flags to join in. */
export const ROOM = DEFAULT_ROOMS.lanes;

const FEED_URL = `${OWN_PATH}feed`;
const FRAME_URL = `${OWN_PATH}player`;
const PROJECT_URL = `${OWN_PATH}project.sb3`;
const MAX_ORDER_BYTES = 1024;

const LOOPBACK = /^(https?:\/\/)?(127\.0\.0\.1|localhost)(:\d+)?$/i;

/** A site that points its own name at 127.0.0.1 must not be able to read the author's project. */
function isAddressedToLoopback({ headers }: IncomingMessage): boolean {
  return LOOPBACK.test(headers.host ?? '');
}

/** Any site in the author's browser can open a socket to this machine. Bots send no origin. */
function isFromElsewhere({ headers: { origin } }: IncomingMessage): boolean {
  return origin !== undefined && !LOOPBACK.test(origin);
}

/** The pages of `cloudpost play`, around its cloud. */
export function playSite(watched: WatchedGame, playerCount: number, cloud: CloudControls): CloudHost {
  const feed = new Feed(cloud);
  const servePageFiles = pageFiles({ compresses: false });
  const sockets = new WebSocketServer({ noServer: true, maxPayload: MAX_ORDER_BYTES });
  watched.onChange = () =>
    feed.report(watched.problem ? { type: 'unreadable', problem: watched.problem } : { type: 'saved' });

  const route: Handler = async (request, response) => {
    if (!isAddressedToLoopback(request)) return reply(response, 403, 'Open this page at 127.0.0.1.\n');
    const { game } = watched;
    const { title } = game;
    switch (pathOf(request)) {
      case '/': {
        const data = { 'feed-url': FEED_URL, 'project-url': PROJECT_URL };
        return sendPage({ kind: 'play', title, data, markup: playMarkup(title, FRAME_URL) }, response);
      }
      case FRAME_URL: {
        const data = { room: ROOM, 'max-variables': cloud.maxVariables };
        return sendPage({ kind: 'frame', title, data, markup: '', project: game }, response);
      }
      case PROJECT_URL:
        return reply(response, 200, game.bytes, 'application/x.scratch.sb3');
      default:
        return (await servePageFiles(request, response)) || reply(response, 404, 'Not found.\n');
    }
  };

  return {
    handleRequest(request, response) {
      response.setHeader('X-Content-Type-Options', 'nosniff');
      route(request, response).catch((error: Error) => reply(response, 500, `${error.message}\n`));
    },
    handleUpgrade(request, stream, head) {
      if (pathOf(request) !== FEED_URL && !isFromElsewhere(request)) return false;
      if (isFromElsewhere(request) || isCrossSite(request)) refuseUpgrade(stream, '403 Forbidden');
      else
        sockets.handleUpgrade(request, stream, head, (page) =>
          feed.addPage(page, playerCount, watched.problem),
        );
      return true;
    },
    handleWrite: (user, variable, value) => feed.handleWrite(user, variable, value),
    handleRefusal: (user, kind, reason) => feed.handleRefusal(user, kind, reason),
    close: () => feed.close(),
  };
}
