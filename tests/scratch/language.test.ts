import { expect, test } from 'vitest';
import { forever, say, variable, when, whenFlagClicked } from '../../peer/scratch/kit/language/index.ts';
import { World } from '../sim/world.ts';
import { authorsProject, jsonOf } from './add/authors.ts';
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
