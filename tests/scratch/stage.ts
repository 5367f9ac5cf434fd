import type { RunningProject } from './running-project.ts';

/** A sprite and its clones, as far as they can be seen, oldest first. */
export const shown = (project: RunningProject, sprite: string) =>
  project.vm.runtime.targets.filter((target) => target.visible && target.getName() === sprite);

export const costumeOf = (target): string => target.getCostumes()[target.currentCostume].name;

export const own = (target, name: string) => target.lookupVariableByNameAndType(name).value;

const letterOf = (target) => costumeOf(target).match(/^(.)_$/)?.[1];

/** Each piece of text that a sprite has written, without its spaces, and its first letter's clone. */
export function writings(project: RunningProject, sprite: string) {
  const pieces = [];
  let place = Infinity;
  for (const target of shown(project, sprite).filter(letterOf)) {
    if (own(target, 'letter number') <= place) pieces.push({ text: '', target });
    place = own(target, 'letter number');
    pieces.at(-1).text += letterOf(target);
  }
  return pieces;
}

export const textsOn = (project: RunningProject, sprite: string): string[] =>
  writings(project, sprite).map(({ text }) => text);
