import { Draft, type Source } from './draft.ts';
import type { Composed } from './link/link.ts';
import { FRAME_HEADER_DIGITS } from './wire/frame.ts';

/** Shares a frame's room among sources. They go in order, except that one left out goes first next time. */
export class Composer {
  readonly #sources: Source[];
  readonly #heartbeat: Source | undefined;
  #first = 0;
  #count = 0;

  /** `heartbeat` has something to say only in a frame that would otherwise be empty. */
  constructor(sources: Source[], heartbeat?: Source) {
    this.#sources = sources;
    this.#heartbeat = heartbeat;
  }

  wantsWrite(nowMs: number): boolean {
    return this.#sources.some((source) => source.wantsWrite(nowMs)) || !!this.#heartbeat?.wantsWrite(nowMs);
  }

  compose(alias: number, capacity: number, atMs: number): Composed {
    const draft = new Draft(capacity - FRAME_HEADER_DIGITS, atMs);
    let leftOut: number | undefined;
    for (let turn = 0; turn < this.#sources.length; turn++) {
      const index = (this.#first + turn) % this.#sources.length;
      draft.overflowed = false;
      this.#sources[index]?.fill(draft);
      if (draft.overflowed && turn > 0) leftOut ??= index;
    }
    this.#first = leftOut ?? 0;
    if (draft.digits === '') this.#heartbeat?.fill(draft);
    else for (const source of this.#sources) source.fillSpareRoom?.(draft);
    this.#count = (this.#count + 1) % 10;
    return { contents: `${alias}${this.#count}${draft.digits}`, records: draft.records };
  }
}
