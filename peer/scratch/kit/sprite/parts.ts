import { asking } from './asking/part.ts';
import { clockPart } from './clock/part.ts';
import { everyone } from './everyone/part.ts';
import { motionPart } from './motion/part.ts';
import type { Part } from './part.ts';
import { sharedPart } from './shared/part.ts';

/** Every optional part, in the order in which they appear in the sprite. */
export const PARTS: Part[] = [
  // One to a line.
  everyone,
  asking,
  sharedPart,
  motionPart,
  clockPart,
];
