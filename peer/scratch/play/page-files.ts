import { readFile } from 'node:fs/promises';
import type { ServerResponse } from 'node:http';
import { createRequire } from 'node:module';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { type Handler, pathOf, reply } from '../../../common/reply.ts';
import { STYLES } from './styles.ts';

const require = createRequire(import.meta.url);

export const OWN_PATH = '/_cloudpost/';
/** It names the version, so each browser may keep the player for good. */
export const PLAYER_PATH = `${OWN_PATH}player-${require('@turbowarp/packager/package.json').version}/`;

const PLAYER_FILE = /^scaffolding-(min|full)\.js(\.LICENSE\.txt)?$/;
const SCRIPT = 'text/javascript; charset=utf-8';

const playerFiles = new Map<string, Promise<Buffer>>();

async function readPlayerFile(name: string, isZipped: boolean): Promise<Buffer> {
  const plain = await readFile(require.resolve(`@turbowarp/packager/dist/scaffolding/${name}`));
  return isZipped ? promisify(gzip)(plain) : plain;
}

async function sendPlayerFile(name: string, isZipped: boolean, response: ServerResponse): Promise<true> {
  const key = `${name} ${isZipped}`;
  const reading = playerFiles.get(key) ?? readPlayerFile(name, isZipped);
  playerFiles.set(key, reading);
  const bytes = await reading;
  response.writeHead(200, {
    'Content-Type': name.endsWith('.js') ? SCRIPT : 'text/plain; charset=utf-8',
    'Cache-Control': 'max-age=31536000, immutable',
    Vary: 'Accept-Encoding',
    ...(isZipped && { 'Content-Encoding': 'gzip' }),
  });
  response.end(bytes);
  return true;
}

/** Serves the scripts and styles that the pages load. Compressing the player pays on a class's Wi-Fi, but not on loopback. */
export function pageFiles({ compresses }: { compresses: boolean }): Handler {
  return async (request, response) => {
    const path = pathOf(request);
    const name = path.slice(path.lastIndexOf('/') + 1);
    if (path === PLAYER_PATH + name && PLAYER_FILE.test(name)) {
      const takesGzip = /\bgzip\b/.test(`${request.headers['accept-encoding']}`);
      return sendPlayerFile(name, compresses && takesGzip, response);
    }
    if (path !== OWN_PATH + name) return false;
    if (name === 'styles.css') return reply(response, 200, STYLES, 'text/css; charset=utf-8');
    if (!/^[a-z-]+\.js$/.test(name)) return false;
    const file = name === 'fflate.js' ? import.meta.resolve('fflate/browser') : `page/${name}`;
    const script = await readFile(new URL(file, import.meta.url)).catch(() => undefined);
    return script !== undefined && reply(response, 200, script, SCRIPT);
  };
}
