import { expect, test } from 'vitest';
import { forever, say, variable, when, whenFlagClicked } from '../../peer/scratch/kit/language/index.ts';
import { KIT_FILES } from '../../peer/scratch/kit-files.ts';
import { World } from '../sim/world.ts';
import { authorsProject, jsonOf } from './add/authors.ts';
import { kitFile } from './kit-file.ts';
import { RunningProject } from './running-project.ts';

test.each(KIT_FILES.filter((file) => file.endsWith('.sb3')))(
  '%s is as Scratch would save it',
  async (file) => {
    const { vm } = await RunningProject.open(new World(), { file });
    const code = ({ targets }) =>
      targets.map(({ blocks, comments, variables, lists, broadcasts }) => ({
        blocks,
        comments,
        variables,
        lists,
        broadcasts,
      }));
    expect(code(jsonOf(kitFile(file)))).toEqual(code(JSON.parse(vm.toJSON())));
  },
);

test('blocks that the editor could not show are refused', () => {
  const build = (body) => () => authorsProject({ Cat: [whenFlagClicked('', body)] });
  expect(build(() => when(variable('a'), () => {}))).toThrow(/pointed slot/);
  expect(build(() => [forever(() => {}), say('')])).toThrow(/does not fit under/);
  expect(build(() => variable('a').set(variable('a')))).toThrow(/declared twice/);
});
