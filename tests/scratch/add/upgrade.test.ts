import { expect, test } from 'vitest';
import { scriptsIn } from '../../../peer/scratch/add/scripts.ts';
import { LANE_VARIABLES } from '../../../protocol/link/variables.ts';
import { RELEASED_STARTER as RELEASED } from '../../release/release.ts';
import { World } from '../../sim/world.ts';
import { addBlocks, addNode, meet } from '../players.ts';
import { RunningProject } from '../running-project.ts';
import { added, authorsProject, blocksOf, cloudNames, edited, labelsOf, spriteIn } from './authors.ts';

const sizes = ({ targets }) =>
  targets.map((target) =>
    ['blocks', 'comments', 'variables', 'lists', 'broadcasts'].map(
      (table) => Object.keys(target[table]).length,
    ),
  );
const sprite = (project) => spriteIn(project, 'cloudpost');

/** As it would be after a visit to the editor. */
async function savedAgain(json: Buffer, change: (vm) => void) {
  const { vm } = await RunningProject.open(new World(), { json });
  change(vm);
  return edited(json, (project) => Object.assign(project, JSON.parse(vm.toJSON())));
}

test("the released sprite is replaced, and the author's changes to it are kept", async () => {
  const renamed = await savedAgain(RELEASED, ({ runtime }) => {
    for (const [id, name] of [
      ['variable-message', 'news'],
      ['variable-spare', '☁ visits'],
    ]) {
      runtime.getTargetForStage().variables[id].name = name;
      for (const { blocks } of runtime.targets) blocks.updateBlocksAfterVarRename(id, name);
    }
  });
  const theirs = { opcode: 'event_whenflagclicked', topLevel: true, next: null };
  const input = edited(renamed, (project) => {
    Object.assign(sprite(project), { name: 'post', x: -7 }).blocks.theirs = theirs;
    // Importing a sprite makes its lanes ordinary variables.
    project.targets[0].variables['variable-lane-3'].pop();
  });
  const { bytes, project, said } = added(input, { with: ['everyone'] });
  expect(said).toMatch(/Upgraded/);
  expect(said).not.toMatch(/joins at the green flag|already use/);
  expect(spriteIn(project, 'post')).toMatchObject({ x: -7, blocks: { theirs } });
  expect(cloudNames(project)).toEqual(['☁ high score', ...LANE_VARIABLES, '☁ visits']);

  const world = new World({ seed: 1 });
  const json = edited(bytes, (one) => Object.assign(spriteIn(one, 'post'), { name: 'cloudpost' }));
  const [ada, bob] = [await addBlocks(world, 'ada', { json }), await addNode(world, 'bob')];
  const heard = [];
  ada.project.vm.runtime.on('SAY', (_target, _type, text) => heard.push(text));
  ada.project.vm.runtime.startHats = Object.getPrototypeOf(ada.project.vm.runtime).startHats;
  await meet(world, [ada, bob]);
  ada.project.click(ada.project.vm.runtime.getSpriteTargetByName('My game'));
  ada.project.call('set my cloud variable %s to %s', 2, 41);
  bob.send('ada', 'Hello!');
  await world.runUntil(() => bob.received.length === 1 && heard.includes('bob says Hello!'));
  expect(ada.project.read('☁ visits')).toBe(41);
});

test('an upgrade leaves nothing of the old sprite behind', () => {
  const own = (project) =>
    Object.assign(project.targets[0].variables, { a: ['☁ a', 0, true], b: ['☁ b', 0, true] });
  const fresh = added(edited(authorsProject(), own), { trim: true }).project;
  expect(sizes({ targets: [sprite(added(RELEASED).project)] })).toEqual(sizes({ targets: [sprite(fresh)] }));
  const all = added(authorsProject(), { with: ['all'], moving: true });
  // TurboWarp gives every block and comment a new id when it saves.
  const resaved = edited(all.bytes, (project) => {
    const { blocks, comments } = sprite(project);
    comments.theirs = { blockId: null, x: 0, y: 0, width: 200, height: 200, text: 'My note' };
    const ids = new Map(Object.keys({ ...blocks, ...comments }).map((id, index) => [id, `"${index}!"`]));
    const code = JSON.stringify({ blocks, comments }).replace(
      /"([\w-]+)"/g,
      (text, id) => ids.get(id) ?? text,
    );
    Object.assign(sprite(project), JSON.parse(code));
  });
  sprite(all.project).comments.theirs = {};
  expect(sizes(added(resaved).project)).toEqual(sizes(all.project));
});

test('a cloud variable that was deleted and made again keeps its number', () => {
  const { project } = added(
    edited(RELEASED, ({ targets: [{ variables }] }) => {
      variables.again = variables['variable-high-score'];
      delete variables['variable-high-score'];
    }),
  );
  const setter = scriptsIn(sprite(project)).find(({ label }) => label?.startsWith('really set my'));
  expect(setter.mentions.map(({ id }) => id)).toEqual(['again', 'variable-spare']);
});

test('an upgraded project does not open on the cloudpost sprite', () => {
  const { project } = added(edited(RELEASED, ({ targets }) => targets.splice(1, 0, targets.pop())));
  expect(project.targets.map(({ name }) => name)).toEqual(['Stage', 'My game', 'cloudpost']);
});

test('a project with no sprite of its own gets one to open on, and only once', () => {
  const first = added(authorsProject({}));
  for (const { project } of [first, added(first.bytes)])
    expect(project.targets.map(({ name }) => name)).toEqual(['Stage', 'Keep me', 'cloudpost']);
  expect(first.said).toContain('"Keep me"');
});

test('copies of old blocks are renewed, unless the author changed them', () => {
  const literals = (target) => blocksOf(target, 'data_addtolist').map(({ inputs }) => inputs.ITEM[1]);
  const older = edited(RELEASED, (project) => {
    for (const target of project.targets) {
      for (const literal of literals(target)) {
        if (literal[1] === 'join') literal[1] = 'old join';
        if (literal[1] === 'leave') literal[1] = target === sprite(project) ? 'old leave' : 'my leave';
      }
    }
  });
  const { project, said } = added(older);
  const words = literals(spriteIn(project, 'My game')).map(([, word]) => word);
  expect(words).toEqual(expect.arrayContaining(['join', 'my leave']));
  expect(words).not.toContain('old join');
  expect(said).toContain('You changed "leave" in "My game"');
});

test('a deleted sprite comes back to the variables that it left', () => {
  const { project, said } = added(edited(RELEASED, ({ targets }) => targets.pop()));
  expect(said).not.toMatch(/already use|joins at the green flag/);
  expect(cloudNames(project)).toEqual(['☁ high score', ...LANE_VARIABLES, '☁ spare']);
});

test('running it again adds parts, and --trim leaves only those in use', () => {
  const first = added(authorsProject(), { moving: true });
  const more = added(first.bytes, { with: ['clock', 'shared'] });
  expect(labelsOf(spriteIn(more.project, 'Cat'))).toEqual(
    expect.arrayContaining(['send %s to everyone', 'start the shared clock', 'read shared %s']),
  );
  const watching = edited(more.bytes, ({ targets: [stage] }) => {
    stage.blocks.clock = {
      opcode: 'looks_say',
      topLevel: true,
      inputs: { MESSAGE: [3, [12, 'shared clock', 'variable-shared-clock']] },
    };
  });
  const { project } = added(watching, { trim: true });
  const wanted = added(authorsProject(), { trim: true, with: ['clock'], moving: true }).project;
  for (const name of ['Cat', 'cloudpost']) {
    expect(labelsOf(spriteIn(project, name)).toSorted()).toEqual(labelsOf(spriteIn(wanted, name)).toSorted());
  }
  expect(labelsOf(sprite(project))).not.toContain('read shared %s');
});
