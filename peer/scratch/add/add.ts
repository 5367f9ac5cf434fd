import type { Files } from '../kit/language/assets.ts';
import { type Column, username, whenFlagClicked } from '../kit/language/index.ts';
import type { SavedProject, SavedTarget } from '../kit/language/sb3.ts';
import { everyone } from '../kit/sprite/everyone/part.ts';
import { motionPart } from '../kit/sprite/motion/part.ts';
import { sharePosition } from '../kit/sprite/motion/public.ts';
import type { Part } from '../kit/sprite/part.ts';
import { copiedBlocks, joinAs, setCloudVariable } from '../kit/sprite/public.ts';
import { cloudpostSprite, withNeeds } from '../kit/sprite/sprite.ts';
import { findParts, findSprite, likeliestSprite } from './choices.ts';
import { type CloudShare, shareCloud } from './cloud.ts';
import { Editor } from './editor.ts';
import { isFormOf, Names, unusedName } from './names.ts';
import { emptyOldSprite, inheritedIds, type OldSprite } from './old-sprite.ts';
import { looksOf, othersColumns } from './others.ts';
import { type Copy, copiesIn, GAME_BLOCKS, isCalled } from './our-blocks.ts';
import { PLACEHOLDER } from './placeholder.ts';
import { blocksIn, fingerprint, removeBlocks } from './scripts.ts';
import { partsInUse } from './trim.ts';

export interface Choices {
  /** The sprite that gets the blocks. */
  sprite?: string;
  /** The sprite that everyone sees. `true` means the one that gets the blocks. */
  moving?: string | true;
  /** The names of parts to add. */
  with?: string[];
  /** Leaves out the parts that the project does not use. */
  trim?: boolean;
}

export interface Outcome {
  files: Files;
  isUpgrade: boolean;
  parts: Part[];
  cloud: CloudShare;
  /** The sprite that has the blocks. */
  home: SavedTarget;
  addedJoin: boolean;
  placeholder?: SavedTarget;
  moving?: { player: SavedTarget; others: SavedTarget; isNew: boolean };
  /** Our names that clashed with the author's, and what they are here. */
  renamed: Map<string, string>;
  /** Copies of our blocks that are out of date, but that the author has changed. */
  keptCopies: Copy[];
}

/** Changes the project. It may have an earlier cloudpost sprite, which is then upgraded. */
export function addCloudpost(project: SavedProject, choices: Choices): Outcome {
  const { targets } = project;
  for (const target of targets) {
    for (const table of ['variables', 'lists', 'broadcasts', 'comments'] as const) target[table] ??= {};
  }
  const old = emptyOldSprite(project);
  const inherited = inheritedIds(targets[0] as SavedTarget, old);
  const found = targets.flatMap(copiesIn);
  const parts = chooseParts(project, choices, old, found, inherited);
  const isWanted = ({ of }: Copy): boolean => !of.part || parts.includes(of.part);
  for (const copy of found) if (!isWanted(copy)) removeBlocks(copy.target, copy.script.ids);
  const copies = found.filter(isWanted);
  const { home, player } = chooseSprites(
    targets.filter((target) => target !== old?.target),
    choices,
    copies,
  );

  const cloud = shareCloud(project, old);
  for (const id of cloud.laneIds) inherited.add(id);
  for (const { id } of cloud.own) inherited.delete(id);
  const names = new Names(project, inherited);
  for (const variable of cloud.own) names.lend(variable);
  const editor = new Editor(project, names);

  const hasJoin =
    (old?.calledByAuthor.includes(joinAs) ?? false) ||
    copies.some((copy) => copy.of.script === joinAs && isCalled(copy));
  const sprite = cloudpostSprite({
    parts,
    lanes: cloud.lanes,
    ownVariables: cloud.own.map(({ name }) => name),
  });
  const hasOwnSprite = targets.some((target) => !target.isStage && target !== old?.target);
  const placeholder = hasOwnSprite ? undefined : editor.addSprite(PLACEHOLDER);
  if (old) editor.refill(old.target, sprite);
  // The envelope would cover a corner of the game, and take its clicks.
  else editor.addSprite({ ...sprite, hidden: true });
  const keptCopies = old ? renewCopies(editor, old, copies) : [];
  const labels = addBlocks(editor, home, parts, copies, !hasJoin);
  return {
    files: editor.files,
    isUpgrade: old !== undefined,
    parts,
    cloud,
    home,
    addedJoin: !hasJoin,
    placeholder,
    moving: player && addOthers(editor, player, copies),
    renamed: new Map([...names.renamed, ...labels].filter(([ours, here]) => isFormOf(here, ours))),
    keptCopies,
  };
}

function chooseParts(
  project: SavedProject,
  choices: Choices,
  old: OldSprite | undefined,
  copies: Copy[],
  inherited: Set<string>,
): Part[] {
  const blocks = [...(old?.fingerprints.keys() ?? []), ...copies.map(({ of }) => of)];
  const present = [...new Set(blocks.flatMap(({ part }) => part ?? []))];
  const called = GAME_BLOCKS.flatMap(
    ({ script, part }) => (old?.calledByAuthor.includes(script) && part) || [],
  );
  const kept = choices.trim ? [...called, ...partsInUse(project, present, copies, inherited)] : present;
  const byDefault = old || choices.trim ? [] : [everyone];
  return withNeeds([
    ...kept,
    ...byDefault,
    ...findParts(choices.with ?? []),
    ...(choices.moving ? [motionPart] : []),
  ]);
}

function chooseSprites(targets: SavedTarget[], { sprite, moving }: Choices, copies: Copy[]) {
  const named = (name: unknown) => (typeof name === 'string' ? findSprite(targets, name) : undefined);
  const joiner = copies.find((copy) => copy.of.script === joinAs && isCalled(copy))?.target;
  const home = named(sprite) ?? named(moving) ?? joiner ?? likeliestSprite({ targets });
  const player = moving === undefined ? undefined : (named(moving) ?? home);
  if (player?.isStage) throw new Error('The stage cannot move. Name a sprite after --moving.');
  return { home, player };
}

/** A copy is renewed only if it is the same as the old sprite's own. Returns those that are not. */
function renewCopies(editor: Editor, old: OldSprite, copies: Copy[]): Copy[] {
  const latest = new Map(copiesIn(old.target).map(({ of, script }) => [of, fingerprint(script)]));
  return copies.filter((copy) => {
    const [before, now] = [old.fingerprints.get(copy.of), latest.get(copy.of)];
    const its = fingerprint(copy.script);
    if (before === now || its === now) return false;
    if (its === before) editor.renewCopy(copy);
    return its !== before;
  });
}

/** Returns the labels that had to change. */
function addBlocks(editor: Editor, home: SavedTarget, parts: Part[], copies: Copy[], joins: boolean) {
  const taken = new Set(blocksIn(home).map(({ mutation }) => mutation?.proccode));
  const labels = new Map<string, string>();
  const missing = [];
  for (const block of GAME_BLOCKS) {
    // An ordinary "set" block does as well, so that one is only for those who already use it.
    if (block.script === setCloudVariable || (block.part && !parts.includes(block.part))) continue;
    const copy = copies.find(({ of, target }) => of === block && target === home);
    const label = copy?.script.label ?? unusedName(block.label, (one) => taken.has(one));
    if (label !== block.label) labels.set(block.label, label);
    if (!copy) missing.push(block.script);
  }
  const join = whenFlagClicked('Join the room. Everyone who has this project open is in the same one.', () =>
    joinAs(username),
  );
  const columns: Column[] = [
    { heading: 'MULTIPLAYER\nThe cloudpost sprite does the hard work.', scripts: joins ? [join] : [] },
    copiedBlocks(...missing),
  ];
  editor.addScripts(
    home,
    columns.filter(({ scripts }) => scripts.length > 0),
    labels,
  );
  return labels;
}

function addOthers(editor: Editor, player: SavedTarget, copies: Copy[]): Outcome['moving'] {
  const name = `${player.name} (others)`;
  const sharer = copies.find((copy) => copy.of.script === sharePosition && isCalled(copy))?.target;
  if (sharer && !isFormOf(sharer.name, name)) {
    throw new Error(
      `"${sharer.name}" already shares a position, and a player has only one. Leave out --moving.`,
    );
  }
  const others =
    sharer ??
    editor.addSprite({ name, costumes: [], columns: othersColumns(player), x: 0, y: 0, hidden: true });
  return { player, others: Object.assign(others, looksOf(player)), isNew: !sharer };
}
