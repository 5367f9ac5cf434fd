import { sharedVariables } from '../../peer/games/index.ts';
import * as blocks from '../../peer/scratch/kit/language/index.ts';
import { starter } from '../../peer/scratch/kit/projects/starter.ts';
import type { Part } from '../../peer/scratch/kit/sprite/part.ts';
import { copiedBlocks, joinAs, myId } from '../../peer/scratch/kit/sprite/public.ts';
import { sharedPart } from '../../peer/scratch/kit/sprite/shared/part.ts';
import * as shared from '../../peer/scratch/kit/sprite/shared/public.ts';
import { cloudpostSprite } from '../../peer/scratch/kit/sprite/sprite.ts';
import { World, type WorldOptions } from '../sim/world.ts';
import { addBlocks, addNode, type BlocksPlayer, meet } from './players.ts';

const toGrab = blocks.list('to grab', 'shared');
const grabbed = blocks.list('grabbed', 'shared');
const heard = blocks.list('heard', 'shared');
const coin = blocks.variable('grabbed coin');

/** Each name put in "to grab" is claimed by a clone of its own. */
export function sharingProject(...moreParts: Part[]) {
  const scripts = [
    blocks.whenFlagClicked('Joins.', () => {
      joinAs(blocks.username);
      blocks.forever(() =>
        blocks.until(blocks.equals(toGrab.length, 0), () => {
          coin.set(toGrab.item(1));
          toGrab.delete(1);
          blocks.cloneMyself();
        }),
      );
    }),
    blocks.whenCloned('Claims.', () => {
      shared.claimAndWait(coin, myId);
      grabbed.add(blocks.join(coin, ':', shared.claimWon, ':', shared.sharedValue));
      blocks.deleteClone();
    }),
    blocks.whenReceived(shared.SHARED_CHANGED, 'Listens.', () =>
      heard.add(blocks.join(shared.changedName, '=', shared.changedValue)),
    ),
  ];
  const columns = [copiedBlocks(joinAs, shared.claimAndWait, ...scripts)];
  const game = { name: 'game', costumes: starter.sprites[0].costumes, x: 0, y: 0, columns };
  const sprites = [game, cloudpostSprite({ parts: [sharedPart, ...moreParts] })];
  return blocks.packProject({ ...starter, monitors: [], sprites });
}

/** One face for a project and for a library peer. `claim` returns a function that gives nothing until it is settled. */
function blocksSharer(player: BlocksPlayer) {
  const { project } = player;
  const contents = () =>
    Object.fromEntries(
      project.read('shared names').map((name, at) => [name, project.read('shared values')[at]]),
    );
  return {
    player,
    project,
    contents,
    isReady: () => project.read('shared ready') === 'yes',
    set: (name, value) => project.call('set shared %s to %s', name, value),
    delete: (name) => project.call('delete shared %s', name),
    get(name) {
      project.call('read shared %s', name);
      return project.read('shared value');
    },
    claim(name) {
      const before = project.read('grabbed').length;
      project.read('to grab').push(name);
      return () => {
        const line = project.read('grabbed').find((one, at) => at >= before && one.startsWith(`${name}:`));
        return line && { won: line.split(':')[1] === 'yes', value: line.split(':')[2] };
      };
    },
  };
}

export async function addNodeSharer(world: World, name: string) {
  const player = await addNode(world, name);
  const variables = sharedVariables(player.machine.peer);
  return {
    player,
    variables,
    contents: () => Object.fromEntries(variables.names().map((one) => [one, variables.get(one)])),
    isReady: () => variables.isReady,
    set: (one, value) => void variables.set(one, value),
    delete: (one) => void variables.delete(one),
    claim(one) {
      let outcome;
      void variables.claim(one, player.id).then((won) => (outcome = { won, value: variables.get(one) }));
      return () => outcome;
    },
  };
}

let plainProject;

export async function addBlocksSharer(world: World, name: string, json?: Uint8Array) {
  plainProject ??= sharingProject();
  return blocksSharer(await addBlocks(world, name, { json: json ?? plainProject }));
}

/** A room whose lists agree, and in which all are ready. */
export async function sharingRoom(
  projectCount: number,
  nodeCount: number,
  options: WorldOptions = {},
  json?,
) {
  const world = new World(options);
  const [projects, nodes] = [[], []];
  while (projects.length < projectCount)
    projects.push(await addBlocksSharer(world, `blocks${projects.length}`, json));
  while (nodes.length < nodeCount) nodes.push(await addNodeSharer(world, `node${nodes.length}`));
  const everyone = [...projects, ...nodes];
  await meet(
    world,
    everyone.map(({ player }) => player),
    60_000,
  );
  await world.runUntil(() => everyone.every((one) => one.isReady()), 60_000);
  return { world, projects, nodes, everyone };
}

/** Resolves with the time that it took, to the next tenth of a second. */
export async function agree(world: World, sharers, limitMs = 60_000) {
  const startMs = world.nowMs;
  const textOf = (one) => JSON.stringify(Object.entries(one.contents()).sort());
  while (!sharers.every((one) => one.isReady()) || new Set(sharers.map(textOf)).size > 1) {
    if (world.nowMs > startMs + limitMs)
      throw new Error(`The copies still differ:\n${sharers.map(textOf).join('\n').slice(0, 2000)}`);
    await world.run(100);
  }
  return world.nowMs - startMs;
}
