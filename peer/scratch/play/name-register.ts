import { LruMap } from '../../../common/lru-map.ts';

/** A hidden tab may get to renew its claim only once a minute. */
const HOLD_MS = 90_000;
const MAX_NAMES = 10_000;

/** Keeps each name for one browser while it plays, since projects tell their players apart by name. */
export class NameRegister {
  readonly #holders = new LruMap<string, { browser: string; untilMs: number }>(MAX_NAMES);

  /** Takes a name, or renews the hold on it. Says whether this browser has it now. */
  claim(name: string, browser: string, nowMs: number): boolean {
    // Scratch takes "sam" and "Sam" for the same.
    const key = name.toLowerCase();
    const holder = this.#holders.get(key);
    if (holder && holder.browser !== browser && nowMs < holder.untilMs) return false;
    this.#holders.set(key, { browser, untilMs: nowMs + HOLD_MS });
    return true;
  }
}
