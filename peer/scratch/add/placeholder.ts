import type { Sprite } from '../kit/language/index.ts';
import { COG } from '../kit/projects/art.ts';

const WHY =
  'KEEP THIS SPRITE\nScratch opens the first sprite whenever it loads the project, and is very slow to open the cloudpost sprite. You can put your own scripts here.';

/** Stands first in a project that has no sprite but ours. */
export const PLACEHOLDER: Sprite = {
  name: 'Keep me',
  costumes: [COG],
  columns: [{ heading: WHY, scripts: [] }],
  x: 0,
  y: 0,
  hidden: true,
};
