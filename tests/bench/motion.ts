import { type PATHS, pathsOf } from '../games/support/motion-paths.ts';
import { scoreViews, type View } from '../games/support/motion-score.ts';
import { film, movingPair, type Scene } from '../games/support/motion-trials.ts';
import { atMost, type Figure, show } from './figure.ts';

export const TARGETS = [
  { players: 8, lagMs: 250, offPathPx: 1.2, stutterPercent: 1 },
  { players: 30, lagMs: 370, offPathPx: 5, stutterPercent: 4 },
  { players: 60, lagMs: 500, offPathPx: 11, stutterPercent: 8 },
];

export function against(most: (typeof TARGETS)[number], name: string, views: View[]): Figure[] {
  const { lagMs, offPathPx, stutterPercent } = scoreViews(views);
  return [
    atMost(most.lagMs, `${name}: lag`, lagMs, 'ms'),
    atMost(most.offPathPx, `${name}: off path`, offPathPx, 'px'),
    atMost(most.stutterPercent, `${name}: stutter`, stutterPercent, '%'),
  ];
}

async function untargeted(
  name: string,
  kind: keyof typeof PATHS,
  players: number,
  scene?: Scene,
): Promise<Figure> {
  const { lagMs, offPathPx, stutterPercent } = scoreViews(await film(pathsOf(kind, players), scene));
  return {
    name: `${players} players, ${name}: lag, off path, stutter`,
    value: [show(lagMs, 'ms'), show(offPathPx, 'px'), show(stutterPercent, '%')].join(', '),
  };
}

async function stillFigure(): Promise<Figure> {
  const { alice, play } = await movingPair();
  await play(2000, (ms) => ({ x: ms / 10, y: 0 }));
  await play(2000, () => ({ x: 200, y: 0 }));
  alice.recordsWrites = true;
  await play(60_000, () => ({ x: 200, y: 0 }));
  return {
    name: 'Writes in the minute from 2 s after stopping, heartbeats included',
    value: show(alice.writes.length),
  };
}

export async function measure(): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const target of TARGETS) {
    const views = await film(pathsOf('platformer', target.players));
    figures.push(...against(target, `${target.players} players`, views));
  }
  for (const kind of ['walker', 'car', 'pointer'] as const)
    for (const players of [8, 30]) figures.push(await untargeted(kind, kind, players));
  return [
    ...figures,
    await untargeted('20% loss', 'platformer', 8, { faults: { loss: 0.2 } }),
    await untargeted('5 poses a second', 'platformer', 8, { poseMs: () => 200 }),
    await untargeted('a private room', 'platformer', 8, { secret: 'open sesame' }),
    await untargeted('classic', 'platformer', 8, { link: 'classic', likeBlocks: false }),
    await untargeted('reading every write', 'platformer', 30, { likeBlocks: false }),
    await stillFigure(),
  ];
}
