import type { Pose } from '../../../protocol/motion/pose.ts';

export type { Pose };

/** Whatever is left out keeps its last value. At first those are direction 90, costume 1 and no numbers. */
export interface PoseUpdate extends Partial<Pose> {
  readonly x: number;
  readonly y: number;
  /** Others see this move as a jump, however short. A long and sudden one is taken for a teleport anyway. */
  readonly teleport?: boolean;
}

export interface SharedMotion {
  /** Says where our player is now. Call it as often as you like. Throws a `GameError` if the pose is bad. */
  set(pose: PoseUpdate): void;
  /** Where to draw that user now. `undefined` unless they are listed and have shared a pose. */
  get(userId: string): Pose | undefined;
}
