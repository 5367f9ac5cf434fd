import { type GameError, joinTable, type Rules, type Table } from '../../../peer/games/index.ts';
import type { History } from '../history.ts';
import type { LibraryPeer } from '../participant.ts';
import type { Actor, Tick } from './actor.ts';

const MOST_AT_THE_TABLE = 6;

/** Refuses nothing, so that a move which is played twice shows. */
const RULES: Rules<number[], number> = {
  seats: 4,
  initial: () => [],
  parseMove: Number,
  parseState: (data) => (data as number[]).map(Number),
  play: (state, move) => [...state, move],
};

/** A move that resolved has `playerIds`, who were seated then, unless it has had to compete with a rival table. */
type Outcome = { error?: GameError; playerIds?: string[] };

/** Up to six peers share a table of four seats. Each move is its own index in `moves`. */
export class Tables implements Actor {
  static chance = () => 0.35;
  readonly moves: { by: LibraryPeer; mustSucceed: boolean; outcome?: Outcome }[] = [];
  readonly tables = new Map<LibraryPeer, Table<number[], number>>();

  constructor(readonly history: History) {}

  get living() {
    return [...this.tables].filter(([{ endedAtMs }]) => endedAtMs === undefined);
  }

  start(by: LibraryPeer) {
    if (this.living.length >= MOST_AT_THE_TABLE) return;
    const table = joinTable(by.peer, 'list', RULES);
    this.tables.set(by, table);
    table.subscribe(() => this.#noteRival(table));
  }

  act({ chosen, conditions, happens }: Tick) {
    if (happens(conditions.sendsPerSecond / 3)) this.#move(chosen, false);
  }

  actAfterHealing() {
    for (const [by] of this.living) this.#move(by, true);
  }

  /** Two who sit at a table that was opened out of hearing may outplay the one at which a move still stands. */
  #noteRival(table: Table<number[], number>) {
    const { seats, state } = table.getSnapshot();
    const seatedIds = seats.flatMap((player) => player?.user.id ?? []);
    if (seatedIds.length < 2) return;
    for (const [move, { outcome }] of this.moves.entries()) {
      const playerIds = outcome?.playerIds;
      if (!playerIds || state.includes(move) || seatedIds.some((id) => playerIds.includes(id))) continue;
      if (this.living.some(([, other]) => other.getSnapshot().state.includes(move)))
        outcome.playerIds = undefined;
    }
  }

  #playerIdsOfOnlyTable(table: Table<number[], number>) {
    const { seats, spectators, keeper, term, state } = table.getSnapshot();
    const playerIds = seats.flatMap((player) => player?.user.id ?? []);
    const memberIds = [...playerIds, ...spectators.map(({ id }) => id)];
    const hasRival = this.living.some(([, other]) => {
      const theirs = other.getSnapshot();
      if (theirs.mySeat === undefined) return false;
      const wasOpenedApart =
        (theirs.term === term && theirs.keeper?.id !== keeper?.id) ||
        (theirs.state[0] ?? state[0]) !== state[0];
      return wasOpenedApart || !memberIds.includes(theirs.ownId);
    });
    return hasRival ? undefined : playerIds;
  }

  #move(by: LibraryPeer, mustSucceed: boolean) {
    const table = this.tables.get(by);
    if (table?.getSnapshot().mySeat === undefined) return;
    const move: Tables['moves'][number] = { by, mustSucceed };
    table.move(this.moves.push(move) - 1).then(
      () => (move.outcome = { playerIds: this.#playerIdsOfOnlyTable(table) }),
      (error) => (move.outcome = { error }),
    );
  }
}
