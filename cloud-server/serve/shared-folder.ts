import { readdir, realpath } from 'node:fs/promises';
import { join, relative, sep } from 'node:path';
import { PAGE, PROJECT, titleOf } from './game-list.ts';

const HIDDEN = /(?:^|[/\\])\./;
/** Unzipping often puts a game's folder inside another of the same name. */
const MAX_GAME_DEPTH = 3;
/** It is there if cloudpost was installed in the folder, and its pages are no games. */
const PACKAGES = 'node_modules';

export function isWithin(folder: string, path: string): boolean {
  return join(path, sep).startsWith(join(folder, sep));
}

/** Says what a served folder shares. Paths are those of its addresses, and a folder's ends in a slash. */
export class SharedFolder {
  readonly #root: string;
  readonly #dataFolder: string | undefined;

  constructor(root: string, dataFolder: string | undefined) {
    this.#root = root;
    this.#dataFolder = dataFolder;
  }

  /** Hidden files, the store, and links that lead out of the folder are not shared. */
  async locate(path: string): Promise<string | undefined> {
    if (HIDDEN.test(path)) return undefined;
    const real = await realpath(join(this.#root, path)).catch(() => undefined);
    if (!real || !isWithin(this.#root, real) || HIDDEN.test(relative(this.#root, real))) return undefined;
    return this.#dataFolder && isWithin(await realpath(this.#dataFolder), real) ? undefined : real;
  }

  /** A folder's index.html or, without one, its pages, its projects and its folders that hold any. */
  async findGames(path: string, depth = MAX_GAME_DEPTH): Promise<string[]> {
    const real = await this.locate(path);
    const entries = real ? await readdir(real, { withFileTypes: true }).catch(() => []) : [];
    const files: string[] = [];
    for (const entry of entries) {
      const isGame = !entry.isDirectory() && (PAGE.test(entry.name) || PROJECT.test(entry.name));
      if (isGame && (await this.locate(path + entry.name))) files.push(entry.name);
    }
    const index = files.find((name) => name.toLowerCase() === 'index.html');
    if (index) return [index];
    // A project beside a page of its own name is that page's source, not a second game.
    const packaged = new Set(files.filter((name) => PAGE.test(name)).map(titleOf));
    const games = files.filter((name) => PAGE.test(name) || !packaged.has(titleOf(name)));
    for (const { name } of entries.filter((entry) => depth > 0 && !entry.isFile())) {
      if (name !== PACKAGES && (await this.findGames(`${path}${name}/`, depth - 1)).length > 0)
        games.push(`${name}/`);
    }
    return games;
  }

  /** A project needs no other file. So what lies among projects is the teacher's own, unless a page is beside or above it. */
  async sharesAsset(path: string): Promise<boolean> {
    let folder = '';
    for (const name of path.split('/').slice(0, -1)) {
      folder += `${name}/`;
      if ((await this.findGames(folder, 0)).some((game) => PAGE.test(game))) return true;
    }
    return !(await this.#listsProject('/', MAX_GAME_DEPTH));
  }

  async #listsProject(path: string, depth: number): Promise<boolean> {
    for (const game of await this.findGames(path, depth)) {
      if (game.endsWith('/') ? await this.#listsProject(path + game, depth - 1) : PROJECT.test(game))
        return true;
    }
    return false;
  }
}
