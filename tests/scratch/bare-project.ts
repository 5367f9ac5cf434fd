import { packProject, username, whenFlagClicked } from '../../peer/scratch/kit/language/index.ts';
import { starter } from '../../peer/scratch/kit/projects/starter.ts';
import type { Assembly } from '../../peer/scratch/kit/sprite/part.ts';
import { copiedBlocks, joinAs } from '../../peer/scratch/kit/sprite/public.ts';
import { cloudpostSprite } from '../../peer/scratch/kit/sprite/sprite.ts';

/** A project that only joins. With no parts it loads and runs quickest. */
export function bareProject(choices: Partial<Assembly> = {}) {
  const columns = [
    copiedBlocks(
      joinAs,
      whenFlagClicked('Joins.', () => joinAs(username)),
    ),
  ];
  const game = { name: 'game', costumes: starter.sprites[0].costumes, x: 0, y: 0, columns };
  return packProject({
    ...starter,
    monitors: [],
    sprites: [game, cloudpostSprite({ parts: [], ...choices })],
  });
}
