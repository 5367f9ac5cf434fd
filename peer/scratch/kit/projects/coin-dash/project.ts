import type { Project } from '../../language/index.ts';
import { clockPart } from '../../sprite/clock/part.ts';
import { motionPart } from '../../sprite/motion/part.ts';
import { sharedPart } from '../../sprite/shared/part.ts';
import { cloudpostSprite } from '../../sprite/sprite.ts';
import { pinkBlocks } from '../pink-blocks.ts';
import { SCENERY } from './art.ts';
import { coins } from './coins.ts';
import { platforms } from './level.ts';
import { others, tags } from './others.ts';
import { arrow, player } from './player.ts';
import { referee } from './referee.ts';
import { scoreboardSprite } from './scoreboard.ts';

const parts = [motionPart, clockPart, sharedPart];

export const coinDash: Project = {
  backdrop: SCENERY,
  sprites: [
    platforms,
    coins,
    others,
    tags,
    arrow,
    player,
    scoreboardSprite,
    referee,
    { ...cloudpostSprite({ parts }), x: 222, y: -168, size: 45 },
    pinkBlocks(parts),
  ],
  opensOn: player,
  monitors: [],
};
