import { isDeepStrictEqual } from 'node:util';
import { LEVEL_PX, Motion } from '../actors/motion.ts';
import type { History } from '../history.ts';
import { Sprite } from '../sprite.ts';

/** A teleport, a costume and the numbers never glide or part company, and a player's past never follows their present. */
export function checkPoses(history: History): string[] {
  const mostSteps = new Map<string, number>();
  return (history.actor(Motion)?.seen ?? []).flatMap(({ by, fromId, pose }) => {
    const [steps, level] = pose?.numbers ?? [0, 0];
    const isOlder = steps < (mostSteps.get(by.id + fromId) ?? 0);
    mostSteps.set(by.id + fromId, steps);
    if (!pose) return [];
    const isReal =
      Number.isFinite(pose.x + pose.direction) && pose.y === level * LEVEL_PX && pose.costume === level;
    if (isReal && !isOlder) return [];
    return [
      `${by.label} showed ${history.find(fromId)?.label} in ${isReal ? 'an older' : 'a false'} pose: ${JSON.stringify(pose)}`,
    ];
  });
}

/** In the end everyone shows everyone exactly where they stopped, and shows nobody who is not listed. */
export function checkLastPoses(history: History): string[] {
  const { lastSet } = history.actor(Motion) ?? {};
  return history.living.flatMap((reader) =>
    [...(lastSet ?? [])].flatMap(([writer, last]) => {
      // A project's lists have no row for itself.
      if (writer === reader && reader instanceof Sprite) return [];
      const isHere = writer === reader || reader.listedIds.includes(writer.id);
      const shown = reader.motion.get(writer.id);
      const isRight = isDeepStrictEqual(shown, isHere ? last : undefined);
      return isRight
        ? []
        : [`${reader.label} shows ${writer.label} in the wrong place: ${JSON.stringify({ shown, last })}`];
    }),
  );
}
