import { createReadStream, existsSync, fstatSync, realpathSync, type Stats, statSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { basename, dirname, posix } from 'node:path';
import { pipeline } from 'node:stream/promises';
import serveStatic from 'serve-static';
import type { HostedProject, ProjectPlayer } from '../../common/embedding.ts';
import { type Handler, HTML, pathOf, queryOf, reply } from '../../common/reply.ts';
import { encodePath, listGames, PAGE, PLAY_QUERY, PROJECT } from './game-list.ts';
import { repointGame } from './repoint-game.ts';
import { isWithin, SharedFolder } from './shared-folder.ts';

const NO_GAME =
  'There is no game here yet. Put an .sb3 file, a packaged page or an unzipped game in the folder.\n';

/** As the `realpath` that finds files does it. Plain `realpathSync` keeps the typed letter case and drive. */
const realPathOf = realpathSync.native;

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

function sendFile(
  serveAsset: ReturnType<typeof serveStatic>,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<boolean> {
  return new Promise((done, fail) => {
    response.once('close', () => done(true));
    serveAsset(request, response, (error) => {
      if (!error) done(false);
      else if (error.status < 500) done(reply(response, error.status, `${error.message}\n`));
      else fail(error);
    });
  });
}

/** A project's room is its path in the folder, so that each game has its own, and keeps it. */
function projectAt(file: string, path: string): HostedProject {
  const name = posix.normalize(path);
  return { file, url: encodePath(name), room: name.slice(1).normalize() };
}

function serveFolder(root: string, dataFolder: string | undefined, player: ProjectPlayer): Handler {
  if (dataFolder && existsSync(dataFolder) && isWithin(realPathOf(dataFolder), root))
    throw new Error(
      'The data folder is never shared, so it cannot hold the game. Give --data another folder.',
    );
  const serveAsset = serveStatic(root, { index: false });
  const folder = new SharedFolder(root, dataFolder);

  async function answer(
    path: string,
    isToPlay: boolean,
    request: IncomingMessage,
    response: ServerResponse,
  ): Promise<boolean> {
    const real = await folder.locate(path);
    if (!real) return false;
    const entry = await stat(real);
    if (entry.isFile() ? isOwnOutput(entry) : !entry.isDirectory()) return false;
    if (entry.isFile() && PAGE.test(path)) return sendPage(real, response);
    if (entry.isFile() && PROJECT.test(path) && isToPlay)
      return player.sendPage(projectAt(real, path), response);
    if (entry.isFile() && !PROJECT.test(path) && !(await folder.sharesAsset(path))) return false;
    if (entry.isDirectory() && path.endsWith('/')) {
      const games = await folder.findGames(path);
      const [first] = games;
      if (!first) return path === '/' && reply(response, 404, NO_GAME);
      // The packager names a page after its game, so a lone game stands in for index.html.
      if (games.length === 1 && !first.endsWith('/')) return answer(path + first, true, request, response);
      return reply(response, 200, listGames(games), HTML);
    }
    return sendFile(serveAsset, request, response);
  }

  return async (request, response) => {
    const path = decodePath(request);
    // A service worker would stand between the browser and every page of this site, the console included.
    if (!path?.startsWith('/') || request.headers['service-worker']) return false;
    return answer(path, queryOf(request).has(PLAY_QUERY), request, response);
  };
}

function serveProject(file: string, player: ProjectPlayer): Handler {
  player.check(file);
  const path = `/${basename(file)}`;
  const serveAsset = serveStatic(dirname(file), { dotfiles: 'allow', index: false });
  return async (request, response) =>
    pathOf(request) === '/'
      ? player.sendPage(projectAt(file, path), response)
      : decodePath(request) === path && sendFile(serveAsset, request, response);
}

/** Serves a folder, or one project or packaged page by itself. */
export function serveGame(typedPath: string, dataFolder: string | undefined, player: ProjectPlayer): Handler {
  if (!existsSync(typedPath))
    throw new Error(
      `Cannot serve "${typedPath}": there is no such folder or file. Give --static an .sb3 file, or a folder of games.`,
    );
  const path = realPathOf(typedPath);
  const isFolder = statSync(path).isDirectory();
  if (!isFolder && PAGE.test(path))
    return async (request, response) => pathOf(request) === '/' && sendPage(path, response);
  if (!isFolder && /\.zip$/i.test(path))
    throw new Error(
      `Cannot serve ${basename(path)}: --static takes a project, a page or a folder. Unzip it first.`,
    );
  const serveGames = isFolder ? serveFolder(path, dataFolder, player) : serveProject(path, player);
  return async (request, response) =>
    (await player.handleRequest(request, response)) || serveGames(request, response);
}
