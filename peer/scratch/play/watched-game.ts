import { versionOf } from '../../../common/files.ts';
import { type Game, readGame } from './game.ts';

/** Polling a name follows a file that is replaced by a rename, or deleted and made again, on any kind of drive. */
const POLL_MS = 200;
/** A file that is being written is unreadable for a while, which is no news. */
const PATIENCE_MS = 1500;

/** The last version of a file that was a whole project. */
export class WatchedGame {
  game: Game;
  /** Why the file as it is now cannot be played. */
  problem: string | undefined;
  /** Called when `game` or `problem` has changed. */
  onChange: () => void = () => {};
  readonly #file: string;
  readonly #poll: NodeJS.Timeout;
  #version: string | undefined;
  #timer: NodeJS.Timeout | undefined;

  /** Throws if the file is no project to begin with. */
  constructor(file: string) {
    this.#file = file;
    this.#version = versionOf(file);
    this.game = readGame(file);
    // Not `watchFile`, which takes its first look later and misses a save before it.
    this.#poll = setInterval(() => this.#readIfSaved(), POLL_MS).unref();
  }

  close(): void {
    clearInterval(this.#poll);
    clearTimeout(this.#timer);
  }

  #readIfSaved(): void {
    const version = versionOf(this.#file);
    if (version === this.#version) return;
    this.#version = version;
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
