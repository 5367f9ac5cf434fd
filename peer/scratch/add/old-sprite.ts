import { HAT_MARK } from '../kit/language/code.ts';
import type { Script } from '../kit/language/index.ts';
import { isOurComment, liesUnder } from '../kit/language/layout.ts';
import type { Field, SavedBlock, SavedProject, SavedTarget } from '../kit/language/sb3.ts';
import { orders, TICK } from '../kit/sprite/public.ts';
import { isFormOf, namesIn, PREFIX } from './names.ts';
import { copiesIn, GAME_BLOCKS, type GameBlock } from './our-blocks.ts';
import { fingerprint, type Name, removeBlocks, type SavedScript, scriptsIn } from './scripts.ts';

/** What we need to know of a cloudpost sprite, from any release, after its scripts have been removed. */
export interface OldSprite {
  target: SavedTarget;
  /** Of each block for games that it defined. */
  fingerprints: Map<GameBlock, string>;
  /** The blocks that the author's own scripts in this sprite use. */
  calledByAuthor: Script[];
  mentions: Name[];
  /** The variable that each number in "set my cloud variable" stands for. */
  numbered: (Field | undefined)[];
}

const SETS_OWN_VARIABLES = 'really set my cloud variable %s to %s';
const WIND_DOWN = 'wind down';

const received = (hat?: SavedBlock): string => String(hat?.fields?.BROADCAST_OPTION?.[0]);
const receivesTick = (hat?: SavedBlock): boolean => isFormOf(received(hat), TICK);
const isLoop = ({ blocks, calls }: SavedScript): boolean => receivesTick(blocks[0]) && calls.includes('tick');

/** Takes our scripts out of the project's cloudpost sprite, and leaves any that the author put there. */
export function emptyOldSprite({ targets }: SavedProject): OldSprite | undefined {
  const [target, second] = targets.filter((one) => scriptsIn(one, receivesTick).some(isLoop));
  if (!target) return undefined;
  if (second) {
    throw new Error(
      `The project has two cloudpost sprites, "${target.name}" and "${second.name}". Delete one.`,
    );
  }
  const ours = ourScripts(target);
  const fingerprints = new Map(copiesIn(target).map(({ of, script }) => [of, fingerprint(script)]));
  removeBlocks(
    target,
    ours.flatMap(({ ids }) => ids),
  );
  for (const [id, comment] of Object.entries(target.comments))
    if (!comment.blockId && isOurComment(comment)) delete target.comments[id];
  const calls = scriptsIn(target).flatMap((script) => script.calls);
  return {
    target,
    fingerprints,
    calledByAuthor: GAME_BLOCKS.filter(({ label }) => calls.includes(label)).map(({ script }) => script),
    mentions: ours.flatMap(({ mentions }) => mentions),
    numbered: numberedVariables(ours.find(({ label }) => label === SETS_OWN_VARIABLES)),
  };
}

/** Ours are the engine's hats, the blocks for games, and every definition that those use. */
function ourScripts(target: SavedTarget): SavedScript[] {
  const scripts = scriptsIn(target);
  const withCallees = (roots: SavedScript[]): Set<SavedScript> => {
    const all = new Set(roots);
    for (const { calls } of all) {
      for (const script of scripts) if (script.label && calls.includes(script.label)) all.add(script);
    }
    return all;
  };
  const engine = [...withCallees(scripts.filter((script) => isLoop(script) || script.label === WIND_DOWN))];
  const isPrivate = ({ id }: Name): boolean => id in target.variables || id in target.lists;
  const engineIds = new Set(engine.flatMap(({ mentions }) => mentions.filter(isPrivate).map(({ id }) => id)));
  const usesEngine = ({ calls, mentions }: SavedScript): boolean =>
    engine.some(({ label = '' }) => calls.includes(label)) || mentions.some(({ id }) => engineIds.has(id));
  // Release 0.1.0 marked no ids. Duplicating a sprite makes new ones, and so does saving in TurboWarp.
  const isEngineHat = (script: SavedScript): boolean =>
    script.ids[0]?.startsWith(HAT_MARK) ||
    Object.values(target.comments).some((comment) => liesUnder(comment, script.blocks[0])) ||
    script.calls.includes(WIND_DOWN) ||
    (received(script.blocks[0]).startsWith(PREFIX) && usesEngine(script));
  const isForGames = ({ label }: SavedScript): boolean => GAME_BLOCKS.some((block) => block.label === label);
  return [...withCallees(scripts.filter((script) => isEngineHat(script) || isForGames(script)))];
}

/** It has an "if" for each number. Deleting a variable while the sprite is open leaves that one empty. */
function numberedVariables(script: SavedScript | undefined): (Field | undefined)[] {
  const numbered: (Field | undefined)[] = [];
  for (const { opcode, fields } of script?.blocks ?? []) {
    if (opcode === 'control_if') numbered.push(undefined);
    if (opcode === 'data_setvariableto' && numbered.length > 0)
      numbered[numbered.length - 1] = fields.VARIABLE;
  }
  return numbered;
}

/** The variables, lists and broadcasts that an earlier sprite brought, even if it has since been deleted. */
export function inheritedIds(stage: SavedTarget, old: OldSprite | undefined): Set<string> {
  if (old) return new Set(old.mentions.map(({ id }) => id));
  const ours = namesIn(stage).filter(({ id, name }) => /^(variable-|list-|message )/.test(id) || id === name);
  return new Set(ours.some(({ id }) => id === orders.declaration.id) ? ours.map(({ id }) => id) : []);
}
