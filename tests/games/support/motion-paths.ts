import { seededRandom } from '../../sim/random.ts';

export const FRAME_MS = 1000 / 30;

export type Point = [x: number, y: number];
/** One point for each thirtieth of a second. */
export type Path = Point[];
export type PathMaker = (random: () => number, frames: number) => Path;

export function pointAt(path: Path, frame: number): Point {
  const index = Math.max(0, Math.min(path.length - 2, Math.floor(frame)));
  const [[x, y], [nextX, nextY]] = [path[index], path[index + 1]];
  const share = Math.max(0, Math.min(1, frame - index));
  return [x + share * (nextX - x), y + share * (nextY - y)];
}

/** Calls `choose` every so many frames on average, and `move` in each. */
function steer<Choice>(
  random,
  frames: number,
  holdFrames: number,
  choose: () => Choice,
  move: (choice: Choice) => Point,
) {
  let choice = choose();
  const path: Path = [];
  while (path.length < frames) {
    if (random() * holdFrames < 1) choice = choose();
    path.push(move(choice));
  }
  return path;
}

const key = (random: () => number) => Math.floor(3 * random()) - 1;

export const PATHS = {
  /** Runs at up to 240 pixels a second, turns, and jumps 75 pixels high. */
  platformer(random, frames) {
    const body = { x: 0, run: 0, framesAloft: 0 };
    return steer(
      random,
      frames,
      20,
      () => key(random),
      (pressed) => {
        body.run += (8 * pressed - body.run) / 5;
        body.x += body.run;
        if (body.framesAloft > 0 || random() < 0.04) body.framesAloft = (body.framesAloft + 1) % 23;
        return [Math.round(body.x), Math.round(0.57 * body.framesAloft * (23 - body.framesAloft))];
      },
    );
  },
  /** Arrow keys, with no inertia. */
  walker(random, frames) {
    let place: Point = [0, 0];
    return steer(
      random,
      frames,
      15,
      () => [key(random), key(random)],
      ([right, up]) => {
        place = [place[0] + 6 * right, place[1] + 6 * up];
        return place;
      },
    );
  },
  /** Steers left and right at 360 pixels a second. */
  car(random, frames) {
    const car = { x: 0, y: 0, heading: 0 };
    return steer(
      random,
      frames,
      15,
      () => key(random),
      (wheel) => {
        car.heading += 0.09 * wheel;
        car.x += 12 * Math.sin(car.heading);
        car.y += 12 * Math.cos(car.heading);
        return [car.x, car.y];
      },
    );
  },
  /** Darts to one place on the stage after another. */
  pointer(random, frames) {
    const hand = { x: 0, y: 0, dx: 0, dy: 0 };
    return steer(
      random,
      frames,
      25,
      () => [480 * random(), 360 * random()],
      ([x, y]) => {
        hand.dx = 0.6 * hand.dx + 0.05 * (x - hand.x);
        hand.dy = 0.6 * hand.dy + 0.05 * (y - hand.y);
        hand.x += hand.dx;
        hand.y += hand.dy;
        return [hand.x, hand.y];
      },
    );
  },
} satisfies Record<string, PathMaker>;

/** Thirty seconds for each player. */
export function pathsOf(kind: keyof typeof PATHS, players: number) {
  const random = seededRandom(players);
  return Array.from({ length: players }, () => PATHS[kind](random, 900));
}
