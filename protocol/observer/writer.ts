import { LruMap } from '../../common/lru-map.ts';
import type { Compressors } from '../codec/compressors.ts';
import type { Data } from '../payload.ts';
import { contentsOf, showContents } from './contents.ts';
import type { OverheardRoom } from './room.ts';
import { OverheardRuns } from './runs.ts';
import type { Party } from './sightings.ts';

/** An acknowledgement and a greeting for each of 128 others. */
const MAX_ANSWERS = 256;

/** What a watcher remembers of one alias. Each kind of record tells its meaning through this. */
export class Writer {
  readonly party: Party;
  readonly room: OverheardRoom;
  readonly runs = new OverheardRuns(this);
  readonly #readers = new Map<unknown, unknown>();
  readonly #lastSaid = new LruMap<string, string>(MAX_ANSWERS);

  constructor(party: Party, room: OverheardRoom) {
    this.party = party;
    this.room = room;
  }

  /** `words` follow the writer's name, and `data` follows them. */
  report(type: string, words: string, details?: object, data?: Data): void {
    const contents = data === undefined ? undefined : contentsOf(data);
    const text = `${this.party.name} ${words}${contents ? ` ${showContents(contents)}` : ''}`;
    this.room.report({ type, from: this.party, ...details, ...contents }, text);
  }

  /** Peers repeat themselves. A repeat is news only if it was asked for. */
  isNews(what: string, value: string, to = 0): boolean {
    const last = this.#lastSaid.get(what + to);
    this.#lastSaid.set(what + to, value);
    return value !== last;
  }

  expectAnswer(what: string, from: number): void {
    const other = this.room.knownWriterAt(from);
    if (other) other.#lastSaid.delete(what + this.party.alias);
  }

  /** This writer's one object of that class, for a kind whose records depend on earlier ones. */
  reader<Reader>(readerClass: new (compressors: Compressors) => Reader): Reader {
    if (!this.#readers.has(readerClass))
      this.#readers.set(readerClass, new readerClass(this.room.compressors));
    return this.#readers.get(readerClass) as Reader;
  }
}
