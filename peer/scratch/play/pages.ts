// What the pages of `play` and of a classroom share: their frame, their policy, and the files that they load.
import { readFile } from 'node:fs/promises';
import type { ServerResponse } from 'node:http';
import { createRequire } from 'node:module';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { escapeHtml, type Handler, HTML, pathOf, reply } from '../../../common/reply.ts';
import { STYLES } from './styles.ts';

export const OWN_PATH = '/_cloudpost/';

const require = createRequire(import.meta.url);
const PLAYER_FOLDER = `player-${require('@turbowarp/packager/package.json').version}/`;
const PLAYER_FILE = /^scaffolding-(min|full)\.js(\.LICENSE\.txt)?$/;
const SCRIPT = 'text/javascript; charset=utf-8';

/** Whatever a project holds, the browser lets it ask nothing of another host. The player compiles blocks with `eval`. */
function policy(host = ''): string {
  // Older Safari does not count a socket as 'self'.
  const sockets = /^[\w.:-]+$/.test(host) ? `ws://${host} wss://${host}` : '';
  return [
    "default-src 'self' data: blob:",
    "script-src 'self' data: blob: 'unsafe-eval'",
    "style-src 'self' data: 'unsafe-inline'",
    `connect-src 'self' data: blob: ${sockets}`,
    "form-action 'none'",
    "base-uri 'none'",
  ].join('; ');
}

export interface Page {
  /** Also the name of its script in page/, and the class of its body. */
  kind: 'play' | 'frame' | 'classroom';
  title: string;
  /** For the script, by the names of the `data-` attributes. */
  data: Record<string, string | number>;
  markup: string;
  /** Whether it runs a project, and if so whether that needs the instruments, which double the player's size. */
  project?: { usesMusic: boolean };
}

export function sendPage({ kind, title, data, markup, project }: Page, response: ServerResponse): true {
  const attributes = Object.entries(data).map(([name, value]) => ` data-${name}="${escapeHtml(`${value}`)}"`);
  const player = `${OWN_PATH}${PLAYER_FOLDER}scaffolding-${project?.usesMusic ? 'full' : 'min'}.js`;
  const page = `<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escapeHtml(title)}</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="${OWN_PATH}styles.css">
${project ? `<script defer src="${player}"></script>` : ''}
<script type="module" src="${OWN_PATH}${kind}.js"></script>
<body class="${kind}"${attributes.join('')}>${markup}</body>
</html>`;
  response.setHeader('Content-Security-Policy', policy(response.req.headers.host));
  return reply(response, 200, page, HTML);
}

const playerFiles = new Map<string, Promise<{ plain: Buffer; zipped: Buffer }>>();

async function readPlayerFile(name: string): Promise<{ plain: Buffer; zipped: Buffer }> {
  const plain = await readFile(require.resolve(`@turbowarp/packager/dist/scaffolding/${name}`));
  return { plain, zipped: await promisify(gzip)(plain) };
}

/** A whole class asks for it at once over one Wi-Fi, so it is compressed, and each browser keeps it. */
async function sendPlayerFile(name: string, response: ServerResponse): Promise<true> {
  const reading = playerFiles.get(name) ?? readPlayerFile(name);
  playerFiles.set(name, reading);
  const { plain, zipped } = await reading;
  const takesGzip = /\bgzip\b/.test(`${response.req.headers['accept-encoding']}`);
  response.writeHead(200, {
    'Content-Type': name.endsWith('.js') ? SCRIPT : 'text/plain; charset=utf-8',
    'Cache-Control': 'max-age=31536000, immutable',
    Vary: 'Accept-Encoding',
    ...(takesGzip && { 'Content-Encoding': 'gzip' }),
  });
  response.end(takesGzip ? zipped : plain);
  return true;
}

export const servePageFiles: Handler = async (request, response) => {
  const path = pathOf(request);
  const name = path.slice(path.lastIndexOf('/') + 1);
  if (path === OWN_PATH + PLAYER_FOLDER + name && PLAYER_FILE.test(name))
    return sendPlayerFile(name, response);
  if (path !== OWN_PATH + name) return false;
  if (name === 'styles.css') return reply(response, 200, STYLES, 'text/css; charset=utf-8');
  if (!/^[a-z-]+\.js$/.test(name)) return false;
  const file = name === 'fflate.js' ? import.meta.resolve('fflate/browser') : `page/${name}`;
  const script = await readFile(new URL(file, import.meta.url)).catch(() => undefined);
  return script !== undefined && reply(response, 200, script, SCRIPT);
};
