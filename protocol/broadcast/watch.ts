import { LruMap } from '../../common/lru-map.ts';
import { MAX_USERS } from '../limits.ts';
import { nameAll } from '../observer/sightings.ts';
import type { Writer } from '../observer/writer.ts';
import { segmentOf } from './piece-reader.ts';
import type { PieceRecord, PlacesRecord } from './records.ts';

const MAX_RUNS = 4;
/** Past this, a piece is followed for fewer of its audience, so that one frame cannot cost us minutes. */
const MAX_FOLLOWED_DIGITS = 1_000_000;

/** One writer's latest runs, overheard. Each piece goes to the streams of its audience, of which the first tells of it. */
export class OverheardRuns {
  readonly #runs = new LruMap<number, { places: Map<number, number>; newest: number }>(MAX_RUNS);

  handlePlaces({ run, entries }: PlacesRecord, writer: Writer): void {
    const known = this.#runs.get(run) ?? { places: new Map<number, number>(), newest: -1 };
    this.#runs.set(run, known);
    const named = entries.slice(0, MAX_USERS);
    for (const { to, seqno } of named) {
      if (known.places.size < MAX_USERS) known.places.set(to, seqno);
      writer.expectAnswer('ack', to);
    }
    const audience = named.map(({ to }) => writer.room.partyAt(to));
    writer.report('places', `addresses run ${run} to ${nameAll(audience)}`, { run, audience });
  }

  handlePiece(piece: PieceRecord, writer: Writer): void {
    const { run, index, digits } = piece;
    const known = this.#runs.get(run);
    const isRetry = known !== undefined && index <= known.newest;
    const words = `${isRetry ? 'repeats' : 'writes'} piece ${index} of run ${run} (${digits.length} digits)`;
    writer.report('piece', words, { run, index, digitCount: digits.length });
    if (!known) return;
    known.newest = Math.max(known.newest, index);
    const places = [...known.places].slice(0, MAX_FOLLOWED_DIGITS / Math.max(1, digits.length));
    for (const [turn, [to, seqno]] of places.entries()) {
      writer.room.streams.handleData(writer.party.alias, to, {
        ...segmentOf(piece, seqno),
        isEcho: turn > 0,
      });
    }
  }
}
