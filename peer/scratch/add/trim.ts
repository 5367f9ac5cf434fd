import { layOut } from '../kit/language/layout.ts';
import type { SavedProject } from '../kit/language/sb3.ts';
import type { Part } from '../kit/sprite/part.ts';
import { cloudpostSprite } from '../kit/sprite/sprite.ts';
import { findOurs, sharedNames } from './names.ts';
import type { Copy } from './our-blocks.ts';
import { type Name, scriptsIn } from './scripts.ts';

const namesWith = (parts: Part[]): Name[] => sharedNames(layOut(cloudpostSprite({ parts }).columns, ''));

/** The parts whose blocks the author's scripts call, or whose variables, lists or broadcasts they mention. */
export function partsInUse(
  project: SavedProject,
  parts: Part[],
  copies: Copy[],
  inherited: Set<string>,
): Part[] {
  const calledParts = new Set<Part | undefined>();
  const mentions: Name[] = (project.monitors ?? [])
    .filter(({ visible }) => visible)
    .map(({ id, params }) => ({
      id,
      kind: params?.LIST ? 'list' : 'variable',
      name: String(params?.LIST ?? params?.VARIABLE),
    }));
  for (const target of project.targets) {
    const here = copies.filter((copy) => copy.target === target);
    for (const { label, calls, mentions: its } of scriptsIn(target)) {
      if (here.some(({ script }) => script.label === label)) continue;
      mentions.push(...its.filter(({ id }) => inherited.has(id)));
      for (const { of, script } of here) if (calls.includes(script.label)) calledParts.add(of.part);
    }
  }
  const inheritedMentions = mentions.filter(({ id }) => inherited.has(id));
  const coreIds = new Set(namesWith([]).map(({ id }) => id));
  return parts.filter(
    (part) =>
      calledParts.has(part) ||
      namesWith([part]).some((name) => !coreIds.has(name.id) && findOurs(name, inheritedMentions)),
  );
}
