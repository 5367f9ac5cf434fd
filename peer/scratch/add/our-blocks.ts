import type { Script } from '../kit/language/index.ts';
import { layOut } from '../kit/language/layout.ts';
import type { SavedTarget } from '../kit/language/sb3.ts';
import type { Part } from '../kit/sprite/part.ts';
import { PARTS } from '../kit/sprite/parts.ts';
import { gameBlocks } from '../kit/sprite/sprite.ts';
import { isFormOf, PREFIX } from './names.ts';
import { blocksIn, labelOf, type SavedScript, scriptsIn } from './scripts.ts';

/** One of the custom blocks that games use. */
export interface GameBlock {
  script: Script;
  label: string;
  /** The lists through which it talks to the sprite. */
  hiddenNames: string[];
  part?: Part;
}

/** A game block's definition in one of the author's sprites. */
export interface Copy {
  of: GameBlock;
  target: SavedTarget;
  script: SavedScript & { label: string };
}

export const GAME_BLOCKS: GameBlock[] = gameBlocks().map((script) => {
  const [{ label, mentions }] = scriptsIn(layOut([{ heading: '', scripts: [script] }], '')) as [
    Copy['script'],
  ];
  const hiddenNames = mentions.map(({ name }) => name).filter((name) => name.startsWith(PREFIX));
  return { script, label, hiddenNames, part: PARTS.find(({ blocks }) => blocks.includes(script)) };
});

/** An author's own block may have the same label, but it does not talk to the sprite. */
export function copiesIn(target: SavedTarget): Copy[] {
  const blockFor = (label = '') => GAME_BLOCKS.find((block) => isFormOf(label, block.label));
  return scriptsIn(target, (hat) => !!blockFor(labelOf(target, hat))).flatMap(({ label = '', ...script }) => {
    const of = blockFor(label);
    const talks = script.mentions.some(({ name }) =>
      of?.hiddenNames.some((hidden) => isFormOf(name, hidden)),
    );
    return of && talks ? [{ of, target, script: { ...script, label } }] : [];
  });
}

export function isCalled({ target, script }: Copy): boolean {
  return blocksIn(target).some(
    ({ opcode, mutation }) => opcode === 'procedures_call' && mutation?.proccode === script.label,
  );
}
