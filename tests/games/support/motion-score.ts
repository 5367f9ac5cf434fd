import { mean } from '../../bench/figure.ts';
import { FRAME_MS, type Path, type Point, pointAt } from './motion-paths.ts';

/** A player's true path, and what another screen showed in the same frames. */
export type View = { truth: Path; shown: Path };

const SKIPPED_FRAMES = 150;
const LONGEST_LAG_FRAMES = 60;

const apart = ([ax, ay]: Point, [bx, by]: Point) => Math.hypot(ax - bx, ay - by);
const strideAt = (path: Path, frame: number) => apart(pointAt(path, frame), pointAt(path, frame - 1));

function meanMissPx({ truth, shown }: View, lagFrames: number): number {
  let totalPx = 0;
  for (let frame = SKIPPED_FRAMES; frame < shown.length; frame++)
    totalPx += apart(shown[frame], pointAt(truth, frame - lagFrames));
  return totalPx / (shown.length - SKIPPED_FRAMES);
}

function bestFit(view: View, from: number, to: number, by: number) {
  let best = { lagFrames: from, missPx: Infinity };
  for (let lagFrames = from; lagFrames <= to; lagFrames += by) {
    const missPx = meanMissPx(view, lagFrames);
    if (missPx < best.missPx) best = { lagFrames, missPx };
  }
  return best;
}

function stutterShare({ truth, shown }: View, lagFrames: number): number {
  const count = { moving: 0, stuttering: 0 };
  for (let frame = SKIPPED_FRAMES; frame < shown.length; frame++) {
    const trueFrame = frame - lagFrames;
    if (strideAt(truth, trueFrame) < 3) continue;
    let longestPx = 0;
    for (let near = trueFrame - 3; near <= trueFrame + 3; near++)
      longestPx = Math.max(longestPx, strideAt(truth, near));
    const stridePx = strideAt(shown, frame);
    count.moving++;
    if (stridePx < 0.5 || stridePx > longestPx + 6) count.stuttering++;
  }
  return count.stuttering / count.moving;
}

/** The three measures that docs/performance.md defines, as means over the views. */
export function scoreViews(views: View[]) {
  const scores = views.map((view) => {
    const whole = bestFit(view, 1, LONGEST_LAG_FRAMES, 1).lagFrames;
    return { ...bestFit(view, whole - 0.75, whole + 0.75, 0.25), stutter: stutterShare(view, whole) };
  });
  return {
    lagMs: FRAME_MS * mean(scores.map(({ lagFrames }) => lagFrames)),
    offPathPx: mean(scores.map(({ missPx }) => missPx)),
    stutterPercent: 100 * mean(scores.map(({ stutter }) => stutter)),
  };
}
