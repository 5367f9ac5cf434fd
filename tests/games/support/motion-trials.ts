import { type Pose, type PoseUpdate, sharedMotion } from '../../../peer/games/index.ts';
import { type Machine, names, World, type WorldOptions } from '../../sim/world.ts';
import { FRAME_MS, type Path, type Point, pointAt } from './motion-paths.ts';
import type { View } from './motion-score.ts';
import { addSkewed, joinTogether } from './room.ts';

/** Calls back on the world's clock, with the time since the first call. Returns a function that stops it. */
export function everyFrame(world: World, frameMs: () => number, callback: (elapsedMs: number) => void) {
  const startMs = world.nowMs;
  let cancel = world.clock.after(0, function run() {
    cancel = world.clock.after(frameMs(), run);
    callback(world.nowMs - startMs);
  });
  return () => cancel();
}

/** From now on the peer gets only each variable's newest value, when the returned function is called. */
export function readLikeBlocks(machine: Machine): () => void {
  const newest = new Map<string, string>();
  machine.filterText = (text) => {
    for (const line of text.trim().split('\n')) newest.set(/"name":"[^"]*"/.exec(line)?.[0] ?? line, line);
  };
  return () => {
    for (const line of newest.values()) machine.inject(line);
    newest.clear();
  };
}

export interface Scene extends WorldOptions {
  secret?: string;
  /** How many of the players' screens are filmed. */
  screens?: number;
  /** Whether every player reads as a project in blocks does. */
  likeBlocks?: boolean;
  /** The pause between a player's poses, if it is not that between frames. */
  poseMs?: (random: () => number) => number;
}

/** A player's game, in the library or in blocks. */
export interface Mover {
  id: string;
  /** Starts its frames. In each it shares where `placeAt` says, and then calls `draw`. */
  start(placeAt: (elapsedMs: number) => Point, draw: () => void): void;
  placeOf(id: string): Point;
}

export function libraryMover(
  world: World,
  machine: Machine,
  { likeBlocks = true, poseMs }: Scene = {},
): Mover {
  const motion = sharedMotion(machine.peer);
  const look = likeBlocks ? readLikeBlocks(machine) : () => {};
  return {
    id: machine.peer.id,
    start(placeAt, draw) {
      const move = (elapsedMs: number) => {
        const [x, y] = placeAt(elapsedMs);
        motion.set({ x, y });
      };
      const drawFrame = (elapsedMs: number) => {
        look();
        if (!poseMs) move(elapsedMs);
        draw();
      };
      everyFrame(world, () => FRAME_MS, drawFrame);
      if (poseMs) everyFrame(world, () => poseMs(world.random), move);
    },
    placeOf(id) {
      const { x = 0, y = 0 } = motion.get(id) ?? {};
      return [x, y];
    },
  };
}

/** Each mover follows its path, with frames out of step. The views of the first few screens fill up as the world runs. */
export function followPaths(world: World, movers: Mover[], paths: Path[], screens: number): View[] {
  return movers.flatMap((mover, own) => {
    const watched = movers
      .map(({ id }, other) => ({ id, truth: paths[other], shown: [] as Path }))
      .filter(({ id }) => own < screens && id !== mover.id);
    const draw = () => {
      for (const { id, truth, shown } of watched)
        if (shown.length < truth.length) shown.push(mover.placeOf(id));
    };
    // A filmed screen is half a frame in, so that the others are as often ahead of it as behind.
    world.clock.after(FRAME_MS * (own < screens ? 0.5 : world.random()), () =>
      mover.start((elapsedMs) => pointAt(paths[own], elapsedMs / FRAME_MS), draw),
    );
    return watched;
  });
}

/** A room in which everyone follows a path, with clocks hours apart. */
export async function startScene(
  paths: Path[],
  { secret, screens = 2, likeBlocks, poseMs, ...options }: Scene = {},
) {
  const world = new World(options);
  const machines = await joinTogether(
    world,
    names(paths.length).map((name) => addSkewed(world, name, { secret })),
  );
  await world.run(1000);
  const movers = machines.map((machine) => libraryMover(world, machine, { likeBlocks, poseMs }));
  return { world, machines, views: followPaths(world, movers, paths, screens) };
}

export async function film(paths: Path[], scene?: Scene): Promise<View[]> {
  const { world, views } = await startScene(paths, scene);
  await world.run((paths[0].length + 1) * FRAME_MS);
  return views;
}

/** Alice moves, and `seen` is what Bob shows in each of his frames, from when he first shows her. */
export async function movingPair({
  secret,
  drawMs = () => FRAME_MS,
  ...options
}: Scene & { drawMs?: () => number } = {}) {
  const world = new World(options);
  const [alice, bob] = await joinTogether(
    world,
    ['alice', 'bob'].map((name) => addSkewed(world, name, { secret })),
  );
  const [own, others] = [sharedMotion(alice.peer), sharedMotion(bob.peer)];
  const seen: Pose[] = [];
  const seenAtMs: number[] = [];
  everyFrame(world, drawMs, () => {
    const pose = !bob.isPaused && others.get(alice.peer.id);
    if (!pose) return;
    seen.push(pose);
    seenAtMs.push(world.nowMs);
  });
  const play = async (
    durationMs: number,
    poseAt: (ms: number) => PoseUpdate,
    frameMs: number | (() => number) = FRAME_MS,
  ) => {
    const stop = everyFrame(world, typeof frameMs === 'number' ? () => frameMs : frameMs, (ms) =>
      own.set(poseAt(ms)),
    );
    await world.run(durationMs);
    stop();
  };
  return { world, alice, bob, own, seen, seenAtMs, play };
}
