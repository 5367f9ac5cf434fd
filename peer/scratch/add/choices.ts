import type { SavedProject, SavedTarget } from '../kit/language/sb3.ts';
import type { Part } from '../kit/sprite/part.ts';
import { PARTS } from '../kit/sprite/parts.ts';
import { blocksIn } from './scripts.ts';

const MOST_NAMES_LISTED = 20;

const plain = (name: string): string => name.normalize().trim().toLowerCase();

export function findSprite(among: SavedTarget[], name: string): SavedTarget {
  const sprites = among.toSorted((a, b) => Number(a.isStage) - Number(b.isStage));
  const exact = sprites.find((one) => one.name === name);
  const [like, second] = sprites.filter((one) => plain(one.name) === plain(name));
  const found = exact ?? (second ? undefined : like);
  if (found) return found;
  const names = sprites.slice(0, MOST_NAMES_LISTED).map((one) => `"${one.name}"`);
  const more = sprites.length > names.length ? ` and ${sprites.length - names.length} more` : '';
  throw new Error(`The project has no sprite called "${name}". It has ${names.join(', ')}${more}.`);
}

/** The sprite that the player seems to steer. A project with no sprites has only its stage to offer. */
export function likeliestSprite({ targets }: Pick<SavedProject, 'targets'>): SavedTarget {
  const ranked = targets.map((target) => {
    const opcodes = blocksIn(target).map(({ opcode }) => opcode);
    const uses = (pattern: RegExp): boolean => opcodes.some((opcode) => pattern.test(opcode));
    const moves = uses(/^motion_(move|goto|glide|change|set[xy])/);
    const signs = [
      !target.isStage,
      /^player ?1?$/.test(plain(target.name)),
      moves && uses(/keypressed$/),
      moves && uses(/^sensing_mouse[xy]$/),
      moves && !uses(/^control_start_as_clone$/),
    ];
    return { target, signs: signs.map(Number).join(''), size: opcodes.length };
  });
  ranked.sort((a, b) => b.signs.localeCompare(a.signs) || b.size - a.size);
  return ranked[0]?.target as SavedTarget;
}

export function findParts(names: string[]): Part[] {
  return names.flatMap((name) => {
    const parts = PARTS.filter((part) => [part.name, 'all'].includes(plain(name)));
    if (parts.length > 0) return parts;
    throw new Error(
      `There is no part called "${name}". Choose from ${PARTS.map((part) => part.name).join(', ')} or all.`,
    );
  });
}
