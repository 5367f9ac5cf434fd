import { statSync } from 'node:fs';
import { type Game, readGame } from './game.ts';

/** Polling a name follows a file that is replaced by a rename, or deleted and made again, on any kind of drive. */
const POLL_MS = 200;
/** A file that is being written is unreadable for a while, which is no news. */
const PATIENCE_MS = 1500;

/** Changes with each save. Not `watchFile`, which takes its first look later and misses a save before it. */
function stampOf(file: string): string | undefined {
  try {
    const { ino, size, mtimeMs, ctimeMs } = statSync(file);
    return [ino, size, mtimeMs, ctimeMs].join();
  } catch {
    // Reading the file says what is wrong with it.
    return undefined;
  }
}

/** The last version of a file that was a whole project. */
export class WatchedGame {
  game: Game;
  /** Why the file as it is now cannot be played. */
  problem: string | undefined;
  /** Called when `game` or `problem` has changed. */
  onChange: () => void = () => {};
  readonly #file: string;
  readonly #poll: NodeJS.Timeout;
  #stamp: string | undefined;
  #timer: NodeJS.Timeout | undefined;

  /** Throws if the file is no project to begin with. */
  constructor(file: string) {
    this.#file = file;
    this.#stamp = stampOf(file);
    this.game = readGame(file);
    this.#poll = setInterval(() => this.#readIfSaved(), POLL_MS).unref();
  }

  close(): void {
    clearInterval(this.#poll);
    clearTimeout(this.#timer);
  }

  #readIfSaved(): void {
    const stamp = stampOf(this.#file);
    if (stamp === this.#stamp) return;
    this.#stamp = stamp;
    clearTimeout(this.#timer);
    try {
      const game = readGame(this.#file);
      if (this.problem || !game.bytes.equals(this.game.bytes)) this.#change(game, undefined);
    } catch (error) {
      this.#timer = setTimeout(() => this.#change(this.game, (error as Error).message), PATIENCE_MS);
    }
  }

  #change(game: Game, problem: string | undefined): void {
    this.game = game;
    this.problem = problem;
    this.onChange();
  }
}
