import { renderSVG } from 'uqr';
import { escapeHtml, type Handler, HTML, pathOf, reply } from '../../common/reply.ts';

export const POSTER_PATH = '/_cloudpost/poster';

const STYLES = `
body { display: grid; place-content: center; justify-items: center; height: 100vh; margin: 0; color: #23204a; font: 700 min(6vw, 10vh) system-ui, sans-serif; }
svg { width: min(75vh, 90vw); }`;

/** The game's address for a projector. The terminal has it too, but right beside the console's token. */
export const servePoster: Handler = async (request, response) => {
  if (pathOf(request) !== POSTER_PATH) return false;
  const origin = URL.parse(`http://${request.headers.host}`)?.origin;
  if (!origin) return false;
  const page = `<!doctype html><html lang="en"><meta name="viewport" content="width=device-width"><title>Join the game</title><style>${STYLES}</style>${renderSVG(`${origin}/`, { border: 2 })}${escapeHtml(origin)}`;
  return reply(response, 200, page, HTML);
};
