import { LruMap } from '../../common/lru-map.ts';
import type { Compressors } from '../codec/compressors.ts';
import { PURPOSE } from '../roster/records.ts';
import type { Frame } from '../wire/frame.ts';
import { OPTIONAL_KINDS } from '../wire/optional-kinds.ts';
import { kindOf, registerKinds } from '../wire/records.ts';
import { type Party, type Report, reportUndecoded } from './sightings.ts';
import { OverheardStreams } from './streams.ts';
import { Writer } from './writer.ts';

registerKinds(OPTIONAL_KINDS);

export const MAX_PARTIES = 512;

/** Turns the frames of every peer in a room into findings. */
export class OverheardRoom {
  readonly compressors: Compressors;
  readonly report: Report;
  readonly streams = new OverheardStreams(this);
  /** Of the frame being read. */
  nowMs = 0;
  readonly #writers = new LruMap<number, Writer>(MAX_PARTIES);
  #isNewName = false;

  constructor(compressors: Compressors, report: Report) {
    this.compressors = compressors;
    this.report = report;
  }

  knownWriterAt(alias: number): Writer | undefined {
    return this.#writers.get(alias);
  }

  partyAt(alias: number): Party {
    return this.#writers.get(alias)?.party ?? { alias, name: `#${alias}` };
  }

  /** Comes before `handleFrame`, so that a claim made by a hello has a name too. */
  learnName({ from: alias, records }: Frame): void {
    const known = this.#writers.get(alias);
    const hello = records.find((record) => record.type === 'hello');
    this.#isNewName = hello !== undefined && hello.id !== known?.party.id;
    const party = hello ? { alias, name: hello.name, id: hello.id } : this.partyAt(alias);
    this.#writers.set(alias, known && !this.#isNewName ? known : new Writer(party, this));
  }

  handleFrame({ from, records }: Frame, nowMs: number): void {
    const writer = this.#writers.get(from) as Writer;
    this.nowMs = nowMs;
    if (records.length === 0) writer.report('heartbeat', 'sends a heartbeat');
    // A hello that rides with other records only signs them.
    const isSignature = records.length > 1 && !this.#isNewName;
    for (const record of records) {
      if (isSignature && record.type === 'hello' && record.purpose === PURPOSE.hello) continue;
      try {
        kindOf(record).watch(record, writer);
      } catch {
        reportUndecoded(this.report, { from: writer.party }, 'malformed');
      }
    }
  }
}
