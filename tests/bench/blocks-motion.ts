import { FRAME_MS, pathsOf } from '../games/support/motion-paths.ts';
import { startBlocksScene } from '../scratch/movers.ts';
import type { ProjectOptions } from '../scratch/running-project.ts';
import { atMost, type Figure, mean, show } from './figure.ts';
import { against, TARGETS } from './motion.ts';

const WARM_UP_MS = 5000;
const BUDGET = { players: 30, frameMs: 5 };

/** Every player is a project. */
export async function projectsMoving(
  players: number,
  seconds: number,
  project?: ProjectOptions,
): Promise<Figure[]> {
  const paths = pathsOf('platformer', players).map((path) =>
    path.slice(0, Math.round((1000 * seconds) / FRAME_MS)),
  );
  const { world, views, projects } = await startBlocksScene(paths, players, project);
  await world.run(WARM_UP_MS);
  for (const { project } of projects) project.frameCostsMs = [];
  await world.run((paths[0].length + 1) * FRAME_MS - WARM_UP_MS);
  const costMs = mean(projects.map(({ project }) => mean(project.frameCostsMs)));
  const name = `${players} projects`;
  const target = TARGETS.find((one) => one.players === players) as (typeof TARGETS)[number];
  return [
    ...against(target, name, views),
    players === BUDGET.players
      ? atMost(BUDGET.frameMs, `${name}: CPU a frame`, costMs, 'ms')
      : { name: `${name}: CPU a frame`, value: show(costMs, 'ms') },
  ];
}

export async function measure(): Promise<Figure[]> {
  return [...(await projectsMoving(8, 20)), ...(await projectsMoving(30, 20))];
}
