import assert from 'node:assert/strict';
import { runBot } from '../../../peer/games/bot.ts';
import { autoplayCheckers, joinTable } from '../../../peer/games/index.ts';
import { pick } from '../../sim/random.ts';
import type { World, WorldOptions } from '../../sim/world.ts';
import { matchesRules } from './documented-game.ts';
import { agree, listRules, type Seated, stateOf, tableOf } from './list-game.ts';
import { joinSkewed, reload, startMatch } from './room.ts';

/** Mostly small tables, where one player's fault matters most. */
const SEAT_COUNTS = [2, 3, 3, 4, 2, 3, 6, 3, 2, 4, 3, 5, 2];

const FAULTS = ['in', 'out', 'both', 'disconnect', 'pause', 'kill', 'restart'] as const;
export type Fault = (typeof FAULTS)[number];

/** Starts a fault, which ends by itself unless it is a death. */
export function strike(world: World, fault: Fault, { machine }: Seated, durationMs: number) {
  if (fault === 'kill') machine.kill();
  else if (fault === 'pause') machine.pause(durationMs);
  else if (fault === 'restart') world.restartServer({ downMs: 1000, spreadMs: Math.min(durationMs, 31_000) });
  else {
    if (fault === 'disconnect') world.disconnect(machine.peer);
    else machine.cut(fault);
    world.clock.after(durationMs, () => machine.heal());
  }
}

function reloadAtTable(world: World, old: Seated, seats: number): Seated {
  const machine = reload(world, old.machine);
  return { machine, table: joinTable(machine.peer, 'list', listRules(seats)) };
}

/** Whether all agree, and no seat is held. */
const isWhole = (people: Seated[]) =>
  people[0].table.getSnapshot().seats.every((player) => !player?.heldUntilMs) && agree(people);

/**
 * Two to six players add numbers to a list all the time, and one more may watch. A fault strikes just as a move of
 * its victim resolves, and in one game of 11, three in turn. Most hit the keeper, and some outlast a held seat.
 */
export async function faultyGame(options: WorldOptions & { seed: number }) {
  const seats = SEAT_COUNTS[options.seed % SEAT_COUNTS.length];
  const size = seats + Number(options.seed % 4 === 0);
  const { world, people } = await tableOf(seats, size, options);
  const { random } = world;
  const slowness = world.link === 'classic' ? 4 : 1;
  const alive = () => people.filter(({ machine }) => !machine.isDead);
  const players = () => alive().filter(({ table }) => table.getSnapshot().mySeat !== undefined);
  const resolved: number[] = [];
  const story: string[] = [];
  const cutOff = new Set<Seated>();
  const moving = new Set<Seated>();
  let resolvedWhileCutOff = 0;
  let lastMove = 0;
  let isPlaying = true;
  let onResolved = (_mover: Seated) => {};

  const recover = async (isDone: () => boolean) => {
    for (const untilMs = world.nowMs + 300_000 * slowness; !isDone(); await world.run(100)) {
      assert(world.nowMs < untilMs, `Seed ${options.seed} did not recover from: ${story.join('; ')}`);
    }
  };
  const keepMoving = async (person: Seated) => {
    while (isPlaying && !person.machine.isDead) {
      await new Promise<void>((resolve) => world.clock.after(random() * 1000 * seats * slowness, resolve));
      if (!isPlaying || person.machine.isDead || person.machine.isPaused) continue;
      const move = ++lastMove;
      const wasCutOff = cutOff.has(person);
      const noteResolved = () => {
        resolved.push(move);
        if (wasCutOff && cutOff.has(person)) resolvedWhileCutOff++;
        onResolved(person);
      };
      moving.add(person);
      await person.table.move(move).then(noteResolved, () => {});
      moving.delete(person);
    }
  };
  for (const person of people) void keepMoving(person);
  world.setFaults({ loss: pick([0, 0.1, 0.2], random) });

  const rounds = options.seed % 11 === 0 ? 3 : 1;
  for (let round = 1; round <= rounds; round++) {
    const fault = pick(
      [...FAULTS, 'reload' as const].filter(
        (kind) => kind !== 'kill' || players().length > 2 || round === rounds,
      ),
      random,
    );
    // Two who are alone in a room cannot tell a silent cut from a death, and both go on once the seat runs out.
    const isLong = random() < 0.15 && (alive().length > 2 || fault === 'pause' || fault === 'disconnect');
    const durationMs = isLong ? 70_000 + random() * 30_000 : random() * 45_000;
    const keeper = players().find(
      ({ table }) => table.getSnapshot().keeper?.id === table.getSnapshot().ownId,
    );
    const victim = (random() < 0.6 && keeper) || pick(players(), random);
    story.push(`${fault} ${victim.machine.peer.name} for ${Math.round(durationMs)} ms`);
    await world.settle(
      new Promise<void>((resolve) => (onResolved = (mover) => mover === victim && resolve())),
    );
    if (fault === 'reload') {
      people.push(reloadAtTable(world, victim, seats));
      void keepMoving(people[people.length - 1]);
    } else strike(world, fault, victim, durationMs);
    if (['in', 'out', 'both', 'disconnect'].includes(fault)) cutOff.add(victim);
    await world.run(fault === 'reload' ? 0 : durationMs - 1);
    cutOff.clear();
    const resolvedBefore = resolved.length;
    await recover(() => resolved.length > resolvedBefore + seats && isWhole(alive()));
  }

  isPlaying = false;
  await recover(() => !alive().some((person) => moving.has(person)) && agree(alive()));
  const undone = resolved.filter((move) => !stateOf(alive()[0]).includes(move));
  return { story, resolved: resolved.length, undone, resolvedWhileCutOff };
}

/** Checkers between bots, and the game of docs/games.md, while every update takes 10 s for two minutes. */
export async function slowGames(options: WorldOptions) {
  const { world, people } = await tableOf(2, 2, options, matchesRules);
  const [host, guest] = await joinSkewed(world, ['host', 'guest']);
  for (const { table } of people) {
    runBot(table, ({ state, mySeat }) => {
      if (state.turn?.seat !== mySeat) return undefined;
      return { key: `${state.matches}`, atMs: table.clock.now() + 3000, act: () => table.move(1) };
    });
  }
  const matches = await startMatch(world, host, guest);
  for (const match of matches) autoplayCheckers(match, { depth: 0, thinkMs: 3000, random: world.random });
  await world.run(world.random() * 6000);
  world.setFaults({ delayMs: 10_000 });
  await world.run(120_000);
  world.setFaults({ delayMs: 100 });
  await world.run(60_000);
  const outcomes = [
    people.some((person) => !/wins/.test(stateOf(person).result)),
    matches.some((match) => match.getSnapshot().result?.kind === 'abandoned'),
  ];
  return { games: outcomes.length, abandoned: outcomes.filter(Boolean).length };
}

/** The time from a fault of the keeper of three to six players until a move of each of the others has resolved. */
export async function carryOnTrial(options: WorldOptions & { seed: number }) {
  const seats = 3 + (options.seed % 4);
  const { world, people } = await tableOf(seats, seats, options);
  await world.run(world.random() * 40_000);
  const [keeper, ...rest] = people;
  const startMs = world.nowMs;
  strike(
    world,
    pick(
      FAULTS.filter((fault) => fault !== 'restart'),
      world.random,
    ),
    keeper,
    45_000,
  );
  await world.settle(Promise.all(rest.map(({ table }, move) => table.move(move))));
  return world.nowMs - startMs;
}

/** The time from a reload until a move has resolved in the same seat. Seat 0 keeps the table, and the clock. */
export async function reloadTrial(seats: number, seat: number, options: WorldOptions = {}) {
  const { world, people } = await tableOf(seats, seats, options);
  await world.run(world.random() * 40_000);
  await world.settle(people[seat].table.move(1));
  const startMs = world.nowMs;
  const { table } = reloadAtTable(world, people[seat], seats);
  await world.settle(table.ready.then(() => table.move(2)));
  const { mySeat, state } = table.getSnapshot();
  assert.deepEqual({ mySeat, state }, { mySeat: seat, state: [1, 2] });
  return world.nowMs - startMs;
}
