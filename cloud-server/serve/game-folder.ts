import { createReadStream, existsSync, fstatSync, realpathSync, type Stats, statSync } from 'node:fs';
import { readdir, realpath, stat } from 'node:fs/promises';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { basename, join, relative, sep } from 'node:path';
import { pipeline } from 'node:stream/promises';
import serveStatic from 'serve-static';
import { escapeHtml, type Handler, HTML, pathOf, reply } from '../../common/reply.ts';
import { repointGame } from './repoint-game.ts';

const PAGE = /\.html?$/i;
const HIDDEN = /(?:^|[/\\])\./;
/** Unzipping often puts a game's folder inside another of the same name. */
const MAX_GAME_DEPTH = 3;
const NO_GAME = 'There is no game here yet. Put a packaged page, or an unzipped game, in the folder.\n';

/** As the `realpath` that finds files does it. Plain `realpathSync` keeps the typed letter case and drive. */
const realPathOf = realpathSync.native;

function isWithin(folder: string, path: string): boolean {
  return join(path, sep).startsWith(join(folder, sep));
}

/** With `> log.txt` or `nohup`, the console's token may be in a file of the very folder that is served. */
function isOwnOutput({ dev, ino }: Stats): boolean {
  return [process.stdout.fd, process.stderr.fd].some((descriptor) => {
    const output = fstatSync(descriptor);
    return output.dev === dev && output.ino === ino;
  });
}

function decodePath(request: IncomingMessage): string | undefined {
  try {
    return decodeURIComponent(pathOf(request));
  } catch {
    return undefined;
  }
}

async function sendPage(path: string, response: ServerResponse): Promise<true> {
  response.writeHead(200, { 'Content-Type': HTML, 'Cache-Control': 'no-cache' });
  await pipeline(createReadStream(path, 'latin1'), repointGame, response).catch((error) => {
    if (error.code !== 'ERR_STREAM_PREMATURE_CLOSE') throw error;
  });
  return true;
}

function listGames(names: string[]): string {
  const items = names.sort(new Intl.Collator('en', { numeric: true }).compare).map((name) => {
    const link = name.split('/').map(encodeURIComponent).join('/');
    return `<li><a href="./${escapeHtml(link)}">${escapeHtml(name.replace(PAGE, '').replace(/\/$/, ''))}</a>`;
  });
  return `<!doctype html><meta name="viewport" content="width=device-width"><title>Games</title><h1>Games</h1><ul style="line-height:2">${items.join('')}</ul>`;
}

function serveFolder(root: string, dataFolder: string | undefined): Handler {
  if (dataFolder && existsSync(dataFolder) && isWithin(realPathOf(dataFolder), root))
    throw new Error(
      'The data folder is never shared, so it cannot hold the game. Give --data another folder.',
    );
  const serveAsset = serveStatic(root, { index: false });

  /** Hidden files, the store, and links that lead out of the folder are not shared. */
  async function locate(path: string): Promise<string | undefined> {
    if (HIDDEN.test(path)) return undefined;
    const real = await realpath(join(root, path)).catch(() => undefined);
    if (!real || !isWithin(root, real) || HIDDEN.test(relative(root, real))) return undefined;
    return dataFolder && isWithin(await realpath(dataFolder), real) ? undefined : real;
  }

  /** A folder's index.html or, without one, its pages and its folders that hold any. A folder's name ends in a slash. */
  async function findGames(path: string, depth = MAX_GAME_DEPTH): Promise<string[]> {
    const real = await locate(path);
    const entries = real ? await readdir(real, { withFileTypes: true }).catch(() => []) : [];
    const games: string[] = [];
    for (const entry of entries) {
      if (!entry.isDirectory() && PAGE.test(entry.name) && (await locate(path + entry.name)))
        games.push(entry.name);
    }
    const index = games.find((name) => name.toLowerCase() === 'index.html');
    if (index) return [index];
    for (const { name } of entries.filter((entry) => depth > 0 && !entry.isFile())) {
      if ((await findGames(`${path}${name}/`, depth - 1)).length > 0) games.push(`${name}/`);
    }
    return games;
  }

  async function answer(path: string, request: IncomingMessage, response: ServerResponse): Promise<boolean> {
    const real = await locate(path);
    if (!real) return false;
    const entry = await stat(real);
    if (entry.isFile() ? isOwnOutput(entry) : !entry.isDirectory()) return false;
    if (entry.isFile() && PAGE.test(path)) return sendPage(real, response);
    if (entry.isDirectory() && path.endsWith('/')) {
      const games = await findGames(path);
      const [first] = games;
      if (!first) return path === '/' && reply(response, 404, NO_GAME);
      // The packager names a page after its game, so a lone page stands in for index.html.
      if (games.length === 1 && PAGE.test(first)) return answer(path + first, request, response);
      return reply(response, 200, listGames(games), HTML);
    }
    return new Promise((done, fail) => {
      response.once('close', () => done(true));
      serveAsset(request, response, (error) => {
        if (!error) done(false);
        else if (error.status < 500) done(reply(response, error.status, `${error.message}\n`));
        else fail(error);
      });
    });
  }

  return async (request, response) => {
    const path = decodePath(request);
    // A service worker would stand between the browser and every page of this site, the console included.
    if (!path?.startsWith('/') || request.headers['service-worker']) return false;
    return answer(path, request, response);
  };
}

/** Serves a folder, or one packaged page by itself. */
export function serveGame(typedPath: string, dataFolder: string | undefined): Handler {
  if (!existsSync(typedPath))
    throw new Error(
      `Cannot serve "${typedPath}": there is no such folder. Give --static the folder of a packaged game.`,
    );
  const path = realPathOf(typedPath);
  if (statSync(path).isDirectory()) return serveFolder(path, dataFolder);
  if (PAGE.test(path))
    return async (request, response) => pathOf(request) === '/' && sendPage(path, response);
  throw new Error(
    `Cannot serve ${basename(path)}: --static takes a folder or an HTML page. Unzip a zip first, or package a project as HTML.`,
  );
}
