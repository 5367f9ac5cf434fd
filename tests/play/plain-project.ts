import { hat, slot } from '../../peer/scratch/kit/language/blocks.ts';
import { packProject, username, variable, whenFlagClicked } from '../../peer/scratch/kit/language/index.ts';

const whenKey = hat('event_whenkeypressed', slot.field('KEY_OPTION'));

/** A cloud project without our sprite. Space scores `step` points, and "b" makes three writes at once. */
export function plainProject(step = 1): Uint8Array {
  const [score, first, second, third] = ['score', 'first', 'second', 'third'].map((name) =>
    variable(`☁ ${name}`, 'cloud'),
  );
  const me = variable('me', 'shared');
  const scripts = [
    whenFlagClicked('', () => me.set(username)),
    whenKey('space', '', () => score.change(step)),
    whenKey('b', '', () => {
      first.set('<i>text</i>');
      second.set(2);
      third.set(3);
    }),
  ];
  return packProject({
    backdrop: { name: 'blank', width: 2, height: 2, drawing: '' },
    stage: { columns: [{ heading: '', scripts }] },
    sprites: [],
    monitors: [],
  });
}
