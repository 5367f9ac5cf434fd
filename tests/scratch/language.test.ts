import { expect, test } from 'vitest';
import { forever, say, variable, when, whenFlagClicked } from '../../peer/scratch/kit/language/index.ts';
import { liesUnder } from '../../peer/scratch/kit/language/layout.ts';
import { World } from '../sim/world.ts';
import { authorsProject, jsonOf, spriteIn } from './add/authors.ts';
import { kitFile } from './kit-file.ts';
import { RunningProject } from './running-project.ts';

test('a game is written as Scratch would save it', async () => {
  const file = 'coin-dash.sb3';
  // Bytes of its own, so that the VM reads all of it.
  const { vm } = await RunningProject.open(new World(), { json: Buffer.from(kitFile(file)) });
  const code = ({ targets }) =>
    targets.map(({ blocks, comments, variables, lists, broadcasts }) => ({
      blocks,
      comments,
      variables,
      lists,
      broadcasts,
    }));
  expect(code(jsonOf(kitFile(file)))).toEqual(code(JSON.parse(vm.toJSON())));
});

test('blocks that the editor could not show are refused', () => {
  const build = (body) => () => authorsProject({ Cat: [whenFlagClicked('', body)] });
  expect(build(() => when(variable('a'), () => {}))).toThrow(/pointed slot/);
  expect(build(() => [forever(() => {}), say('')])).toThrow(/does not fit under/);
  expect(build(() => variable('a').set(variable('a')))).toThrow(/declared twice/);
});

test('every script has a comment, which in a big sprite is not attached, since that stalls the editor', () => {
  const { targets } = jsonOf(kitFile('cloudpost.sb3'));
  const [game, engine] = ['My game', 'cloudpost'].map((name) => {
    const { blocks, comments } = spriteIn({ targets }, name);
    return {
      hats: Object.values(blocks).filter(({ topLevel }) => topLevel),
      comments: Object.values(comments),
    };
  });
  expect(game.hats.filter(({ comment }) => !comment)).toEqual([]);
  expect(engine.comments.filter(({ blockId }) => blockId)).toEqual([]);
  expect(engine.hats.filter((hat) => !engine.comments.some((one) => liesUnder(one, hat)))).toEqual([]);
});
