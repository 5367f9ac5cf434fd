import type { Path } from '../games/support/motion-paths.ts';
import { followPaths, libraryMover, type Mover } from '../games/support/motion-trials.ts';
import { World } from '../sim/world.ts';
import { type BlocksPlayer, mixedRoom } from './players.ts';
import type { ProjectOptions } from './running-project.ts';

export const SHARE_POSITION = 'share my position x: %s y: %s direction: %s costume: %s';

/** Runs `before` and `after` around each of the project's frames, until the returned function is called. */
export function aroundFrames({ project }: BlocksPlayer, before: () => void, after = () => {}) {
  const { runtime } = project.vm;
  const step = runtime._step;
  runtime._step = () => {
    before();
    step.call(runtime);
    after();
  };
  return () => {
    runtime._step = step;
  };
}

/** That user's row of one of the lists that match "users". */
export const shownOf = (player: BlocksPlayer, list: string, id: string) =>
  player.project.read(list)[player.userIds.indexOf(id)];

/** Its player keeps turning and changing costume, which makes records as long as they get without numbers. */
export function blocksMover(world: World, player: BlocksPlayer): Mover {
  // Finding a list by its name is slow, and would count as the project's time.
  const [ids, xs, ys] = ['user ids', 'user x', 'user y'].map((name) => player.project.variable(name));
  return {
    id: player.id,
    start(placeAt, draw) {
      const startMs = world.nowMs;
      const share = () => {
        const ms = world.nowMs - startMs;
        player.project.call(SHARE_POSITION, ...placeAt(ms), ms / 10, 1 + (Math.floor(ms / 100) % 4));
      };
      aroundFrames(player, share, draw);
      player.project.freeze(0);
    },
    placeOf(id) {
      const row = ids.value.indexOf(id);
      return [Number(xs.value[row] ?? 0), Number(ys.value[row] ?? 0)];
    },
  };
}

/** The first few paths are followed by projects, of which two are filmed, and the rest by library peers. */
export async function startBlocksScene(paths: Path[], projectCount: number, project?: ProjectOptions) {
  const world = new World();
  const room = await mixedRoom(world, projectCount, paths.length - projectCount, project);
  await world.run(1000);
  const movers = [
    ...room.projects.map((player) => blocksMover(world, player)),
    ...room.nodes.map(({ machine }) => libraryMover(world, machine, { likeBlocks: false })),
  ];
  return { world, ...room, views: followPaths(world, movers, paths, Math.min(2, projectCount)) };
}
