import type { Sprite } from '../language/index.ts';
import type { Part } from '../sprite/part.ts';
import { copiedBlocks } from '../sprite/public.ts';
import { gameBlocks } from '../sprite/sprite.ts';
import { slab } from './art.ts';

/**
 * Every block of these parts, to copy from. The editor is very slow to open the cloudpost sprite itself.
 * Put it last: the editor opens the last sprite when a new one after it is deleted.
 */
export function pinkBlocks(parts?: Part[]): Sprite {
  return {
    name: 'Pink blocks',
    costumes: [slab('block', 60, 36, '#ff6680')],
    x: 0,
    y: 0,
    hidden: true,
    columns: [copiedBlocks(...gameBlocks(parts))],
  };
}
