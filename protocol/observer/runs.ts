import { LruMap } from '../../common/lru-map.ts';
import { segmentOf } from '../broadcast/piece-reader.ts';
import type { ParityRecord, PieceRecord, PlacesRecord, ReceiptsRecord } from '../broadcast/records.ts';
import { MAX_USERS } from '../limits.ts';
import type { Party } from './sightings.ts';
import type { Writer } from './writer.ts';

const MAX_RUNS = 4;
/** Past this, a piece is followed for fewer of its audience, so that one frame cannot cost us minutes. */
const MAX_FOLLOWED_DIGITS = 1_000_000;
const MOST_NAMES = 5;

function nameAll(parties: Party[]): string {
  const names = parties.slice(0, MOST_NAMES).map(({ name }) => name);
  return names.join(', ') + (parties.length > MOST_NAMES ? ` and ${parties.length - MOST_NAMES} more` : '');
}

/** One writer's latest runs, overheard. Each piece goes to the streams of its audience, of which the first tells of it. */
export class OverheardRuns {
  readonly #writer: Writer;
  readonly #runs = new LruMap<number, { places: Map<number, number>; newest: number }>(MAX_RUNS);

  constructor(writer: Writer) {
    this.#writer = writer;
  }

  handlePlaces({ run, entries }: PlacesRecord): void {
    const writer = this.#writer;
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

  handlePiece(piece: PieceRecord): void {
    const writer = this.#writer;
    const { run, index, digits } = piece;
    const known = this.#runs.get(run);
    const isRetry = known !== undefined && index <= known.newest;
    const words = `${isRetry ? 'repeats' : 'writes'} piece ${index} of run ${run} (${digits.length} digits)`;
    writer.report('piece', words, { run, index, digitCount: digits.length });
    if (!known) return;
    known.newest = Math.max(known.newest, index);
    const { streams } = writer.room;
    const from = writer.party.alias;
    for (const [turn, [to, seqno]] of [...known.places].entries()) {
      if (turn * digits.length >= MAX_FOLLOWED_DIGITS) streams.forget(from, to);
      else streams.handleData(from, to, { ...segmentOf(piece, seqno), isEcho: turn > 0 });
    }
  }

  handleParity({ run, indexes }: ParityRecord): void {
    this.#writer.report('parity', `repairs pieces ${indexes.join(', ')} of run ${run}`, { run, indexes });
  }

  handleReceipts({ entries }: ReceiptsRecord): void {
    const writer = this.#writer;
    const { room, party } = writer;
    const news = entries.filter(({ to, seqno }) => writer.isNews('ack', `${seqno}`, to));
    if (news.length === 0) return;
    const receipts = news.map(({ to, seqno }) => ({ to: room.partyAt(to), next: seqno }));
    writer.report('receipts', `acknowledges pieces from ${nameAll(receipts.map(({ to }) => to))}`, {
      receipts,
    });
    for (const { to, seqno } of news) room.streams.handleAck(to, party.alias, seqno);
  }
}
