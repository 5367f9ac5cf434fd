import { autoplayCheckers, type CheckersMatch, checkersLobby } from '../../../peer/games/index.ts';
import { pick } from '../../sim/random.ts';
import { type Machine, World, type WorldOptions } from '../../sim/world.ts';
import { addSkewed, joinSkewed, startMatch } from './room.ts';

/** All that the survivors must agree on. */
function viewOf(match: CheckersMatch): string {
  const { phase, position, moves, result, players } = match.getSnapshot();
  return JSON.stringify({ phase, position, moves, result, players });
}

/**
 * One game between bots at 20% loss, while spectators arrive and peers are killed, paused and cut off. Then the
 * faults stop, and the game must end the same way for all who are left. At least one player always survives.
 */
export async function chaoticGame(options: WorldOptions & { seed: number }) {
  const world = new World(options);
  const { random } = world;
  const slowness = world.link === 'classic' ? 3 : 1;
  const players = await joinSkewed(world, ['black', 'white']);
  const begun = await startMatch(world, players[0], players[1]);
  const matches = new Map<Machine, CheckersMatch>(players.map((machine, seat) => [machine, begun[seat]]));
  for (const match of begun) autoplayCheckers(match, { depth: 0, thinkMs: 600, random });
  const alive = () => [...matches.keys()].filter(({ isDead }) => !isDead);

  const addSpectator = () => {
    const machine = addSkewed(world, `watcher${matches.size}`);
    matches.set(machine, checkersLobby(machine.peer).watch(begun[0].id));
    void machine.peer.join();
  };
  const mortalPlayer = random() < 0.5 ? pick(players, random) : undefined;
  const kill = () => {
    const mortals = alive().filter((machine) => machine === mortalPlayer || !players.includes(machine));
    pick(mortals, random)?.kill();
  };
  const pause = () => pick(alive(), random).pause(random() * 30_000);
  const cut = () => {
    const machine = pick(alive(), random);
    machine.cut(pick(['in', 'out', 'both'] as const, random));
    world.clock.after(random() * 80_000, () => machine.heal());
  };

  world.setFaults({ loss: 0.2 });
  const steps = [addSpectator, addSpectator, addSpectator, kill, kill, pause, cut];
  for (const step of steps) world.clock.after(random() * 60_000 * slowness, step);
  await world.run(70_000 * slowness);
  world.setFaults({ loss: 0 });
  for (const machine of alive()) machine.heal();

  const survivors = alive().map((machine) => matches.get(machine) as CheckersMatch);
  const views = () => new Set(survivors.map(viewOf));
  const isSettled = () => survivors[0].getSnapshot().phase === 'over' && views().size === 1;
  // Agreement has to last, through the time in which a held seat or a rival keeper could still upset it.
  let agreedForMs = 0;
  for (let waitedMs = 0; agreedForMs < 120_000 && waitedMs < 1_200_000 * slowness; waitedMs += 5000) {
    await world.run(5000);
    agreedForMs = isSettled() ? agreedForMs + 5000 : 0;
  }
  const { result, moves } = survivors[0].getSnapshot();
  return {
    agreed: agreedForMs > 0,
    views: [...views()],
    result,
    moves: moves.length,
    survivors: survivors.length,
  };
}
