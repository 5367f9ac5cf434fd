import type { Project } from '../../language/index.ts';
import { copiedBlocks, joinAs, keepAnEyeOn, send } from '../../sprite/public.ts';
import { cloudpostSprite } from '../../sprite/sprite.ts';
import { backdrop, COG, NIGHT, wash } from '../art.ts';
import { keepOwnName } from '../own-name.ts';
import { SOUNDS } from '../sounds.ts';
import { clicks, seating } from './clicks.ts';
import { rules } from './rules.ts';
import { screenSprite } from './screen.ts';
import { squares } from './squares.ts';
import { listening, telling } from './talk.ts';

export const ticTacToe: Project = {
  backdrop: backdrop(wash(NIGHT, '#3d2f7a')),
  sprites: [
    {
      name: 'Game',
      costumes: [COG],
      sounds: [SOUNDS.pop, SOUNDS.ding, SOUNDS.ring, SOUNDS.oops, SOUNDS.fanfare],
      x: 0,
      y: 0,
      hidden: true,
      columns: [
        { heading: 'TIC-TAC-TOE\nWhat happens when you click things.', scripts: clicks },
        { heading: 'THE RULES', scripts: rules },
        { heading: 'TALKING TO THE OTHER PLAYER', scripts: telling },
        { heading: 'LISTENING TO THE OTHER PLAYER', scripts: listening },
        { heading: 'THE FRIENDS TO CHOOSE FROM', scripts: [...seating, keepOwnName()] },
        copiedBlocks(joinAs, send, keepAnEyeOn),
      ],
    },
    squares,
    screenSprite,
    cloudpostSprite({ parts: [] }),
  ],
  monitors: [],
};
