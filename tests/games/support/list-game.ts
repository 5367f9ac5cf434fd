import * as v from 'valibot';
import { joinTable, type Rules, refuse, type Table } from '../../../peer/games/index.ts';
import { type Machine, names, World, type WorldOptions } from '../../sim/world.ts';
import { joinSkewed } from './room.ts';

/** Any player adds a number that is not on the list yet. */
export function listRules(seats: number): Rules<number[], number> {
  return {
    seats,
    initial: () => [],
    parseMove: (data) => v.parse(v.number(), data),
    parseState: (data) => v.parse(v.array(v.number()), data),
    play: (state, move) => (state.includes(move) ? refuse('That number is taken.') : [...state, move]),
  };
}

export type Seated = { machine: Machine; table: Table<number[], number> };

export const stateOf = ({ table }: Seated) => table.getSnapshot().state;
export const seatNamesOf = ({ table }: Seated) =>
  table.getSnapshot().seats.map((player) => player?.user.name);

export function agree(people: Seated[]): boolean {
  const snapshots = people.map(({ table }) => table.getSnapshot());
  if (!snapshots.every(({ phase, seq }) => phase === 'open' && seq === snapshots[0].seq)) return false;
  const views = snapshots.map(({ seats, state, keeper, term }) =>
    JSON.stringify({ seats, state, keeper, term }),
  );
  return views.every((view) => view === views[0]);
}

/** People come to the table one by one, so the first keeps it, and those who find no seat watch. */
export async function tableOf(
  seats: number,
  count: number,
  options: WorldOptions = {},
  rules = listRules(seats),
) {
  const world = new World(options);
  const people: Seated[] = [];
  for (const machine of await joinSkewed(world, names(count))) {
    const table = joinTable(machine.peer, 'list', rules);
    await world.settle(table.ready, 60_000);
    people.push({ machine, table });
  }
  await world.runUntil(() => agree(people), 60_000);
  return { world, people };
}
