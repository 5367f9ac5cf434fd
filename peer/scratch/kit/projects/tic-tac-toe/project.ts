import type { Costume, Project } from '../../language/index.ts';
import { copiedBlocks, joinAs, keepAnEyeOn, send } from '../../sprite/public.ts';
import { cloudpostSprite } from '../../sprite/sprite.ts';
import { backdrop, GOLD, NIGHT, wash, words } from '../art.ts';
import { keepOwnName } from '../own-name.ts';
import { SOUNDS } from '../sounds.ts';
import { clicks, seating, TITLE } from './clicks.ts';
import { rules, screen } from './rules.ts';
import { screenSprite } from './screen.ts';
import { squares } from './squares.ts';
import { listening, telling } from './talk.ts';

const TITLE_CARD: Costume = {
  name: 'title',
  width: 260,
  height: 100,
  drawing: words(TITLE, 8, 48, 48, GOLD) + words('Click the green flag', 38, 88, 20, '#fff'),
};

export const ticTacToe: Project = {
  backdrop: backdrop(wash(NIGHT, '#3d2f7a')),
  sprites: [
    {
      name: 'Game',
      costumes: [TITLE_CARD],
      sounds: [SOUNDS.pop, SOUNDS.ding, SOUNDS.ring, SOUNDS.oops, SOUNDS.fanfare],
      x: 0,
      y: 0,
      columns: [
        { heading: 'TIC-TAC-TOE\nWhat happens when you click things.', scripts: clicks },
        { heading: 'THE RULES', scripts: [...rules, screen.redrawer] },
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
