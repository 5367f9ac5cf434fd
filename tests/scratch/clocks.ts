import { sharedClock } from '../../peer/games/index.ts';
import { clockPart } from '../../peer/scratch/kit/sprite/clock/part.ts';
import { ROLE } from '../../peer/scratch/kit/sprite/clock/state.ts';
import { addSkewed } from '../games/support/room.ts';
import type { World } from '../sim/world.ts';
import { bareProject } from './bare-project.ts';
import { aroundFrames } from './movers.ts';
import { addBlocks } from './players.ts';

export const CLOCK_PROJECT = bareProject({ parts: [clockPart] });

/** A peer that runs the shared clock. */
export interface Timekeeper {
  /** Its shared time less the world's time, as of its last frame. `undefined` until it is ready. */
  aheadMs(): number | undefined;
  isReference(): boolean;
  kill(): void;
}

/** Its device's clock is up to 12 hours out. It throws if its shared clock ever goes back. */
export async function blocksTimekeeper(world: World, name: string) {
  const player = await addBlocks(world, name, { json: CLOCK_PROJECT });
  const { project } = player;
  project.clockOffsetMs = Math.round(world.random() * 12 * 3_600_000);
  project.call('start the shared clock');
  const clock = project.variable('shared clock');
  let last = { sharedMs: 0, atMs: 0 };
  aroundFrames(
    player,
    () => {},
    () => {
      if (1000 * clock.value < last.sharedMs) throw new Error(`${name}'s shared clock went back`);
      last = { sharedMs: 1000 * clock.value, atMs: world.nowMs };
    },
  );
  return {
    project,
    aheadMs: () => (last.sharedMs > 0 ? last.sharedMs - last.atMs : undefined),
    isReference: () => Number(project.read('clock role')) === ROLE.reference,
    kill: () => project.kill(),
  };
}

export async function nodeTimekeeper(world: World, name: string): Promise<Timekeeper> {
  const machine = addSkewed(world, name);
  await world.settle(machine.peer.join());
  const clock = sharedClock(machine.peer);
  return {
    aheadMs: () => (clock.isReady ? clock.now() - world.nowMs : undefined),
    isReference: () => clock.reference?.id === machine.peer.id,
    kill: () => machine.kill(),
  };
}

export const TIMEKEEPERS = { blocks: blocksTimekeeper, Node: nodeTimekeeper };

export const untilReady = (world: World, all: Timekeeper[]) =>
  world.runUntil(() => all.every((one) => one.aheadMs() !== undefined), 60_000);

/** The widest difference between any two of the clocks, over a while. */
export async function widestSpreadMs(world: World, all: Timekeeper[], durationMs: number) {
  let widestMs = 0;
  for (let passedMs = 0; passedMs < durationMs; passedMs += 250) {
    await world.run(250);
    const aheads = all.map((one) => one.aheadMs() ?? Number.NaN);
    widestMs = Math.max(widestMs, Math.max(...aheads) - Math.min(...aheads));
  }
  return widestMs;
}
