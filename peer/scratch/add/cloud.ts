import { BASE_LANES, PROFILES } from '../../../protocol/limits.ts';
import { laneNumberOf } from '../../../protocol/link/variables.ts';
import type { SavedProject, SavedTarget } from '../kit/language/sb3.ts';
import { namesIn } from './names.ts';
import type { OldSprite } from './old-sprite.ts';
import { blocksIn, mentionsIn, type Name } from './scripts.ts';

const LIMIT = PROFILES.scratch.variables;

export interface CloudShare {
  lanes: number;
  /** The author's, in the order in which "set my cloud variable" numbers them. */
  own: Name[];
  /** Lanes that the project already has, and that the sprite may take over. */
  laneIds: string[];
  /** The author's variables that had a lane's name, and what they are called now. */
  renamed: Map<string, string>;
}

/** Shares Scratch's cloud variables between the author and the lanes. */
export function shareCloud(project: SavedProject, old: OldSprite | undefined): CloudShare {
  const stage = project.targets[0] as SavedTarget;
  const renamed = freeLaneNames(project, old);
  const variables = namesIn(stage).filter(({ kind }) => kind === 'variable');
  const laneIds = variables.filter(isLane).map(({ id }) => id);
  // Each becomes a cloud variable again if the sprite uses it.
  for (const id of laneIds) stage.variables[id]?.splice(2);
  const cloud = variables.filter(({ id }) => stage.variables[id]?.[2]);
  if (cloud.length >= LIMIT) {
    throw new Error(
      `The project has ${cloud.length} cloud variables of its own. Scratch allows ${LIMIT}, and cloudpost needs at least one. Delete some.`,
    );
  }
  const theirs = variables.filter((one) => !isLane(one));
  // Like Scratch, it finds a variable by name if that was deleted and made again.
  const numbered = (old?.numbered ?? []).map(
    (field) => theirs.find(({ id }) => id === field?.[1]) ?? theirs.find(({ name }) => name === field?.[0]),
  );
  const others = cloud.filter((one) => !numbered.includes(one));
  const own = numbered
    .slice(0, numbered.findLastIndex(Boolean) + 1)
    .map((one) => one ?? addStandIn(stage))
    .concat(others);
  return { lanes: Math.min(BASE_LANES, LIMIT - cloud.length), own, laneIds, renamed };
}

const isLane = ({ kind, name }: Name): boolean => kind === 'variable' && laneNumberOf(name) !== undefined;

/** Takes the number of a variable that was deleted, so that the later numbers keep their meaning. */
function addStandIn(stage: SavedTarget): Name {
  const name = 'cloudpost deleted variable';
  stage.variables[name] = [name, 0];
  return { kind: 'variable', id: name, name };
}

/** Every peer knows the lanes by name, so this is the one clash in which the author's name gives way. */
function freeLaneNames(
  { targets, monitors = [] }: SavedProject,
  old: OldSprite | undefined,
): Map<string, string> {
  const renamed = new Map<string, string>();
  if (!targets.flatMap(namesIn).some(isLane)) return renamed;
  const ours = new Set(old?.mentions.map(({ id }) => id));
  const mentions = targets.flatMap(mentionsIn).filter((one) => isLane(one) && !ours.has(one.id));
  const taken = new Set(targets.flatMap(namesIn).map(({ name }) => name));
  for (const target of targets) {
    for (const variable of namesIn(target).filter(isLane)) {
      const uses = mentions.filter(({ id }) => id === variable.id);
      if (target.isStage && uses.length === 0) continue;
      let name = variable.name;
      while (taken.has(name)) name += ' of mine';
      renamed.set(variable.name, name);
      target.variables[variable.id]?.splice(0, 1, name);
      for (const use of uses) use.pointTo({ ...variable, name });
      for (const monitor of monitors) if (monitor.id === variable.id) monitor.params = { VARIABLE: name };
    }
  }
  for (const { opcode, fields } of targets.flatMap(blocksIn)) {
    const property = opcode === 'sensing_of' ? fields?.PROPERTY : undefined;
    if (property) property[0] = renamed.get(property[0]) ?? property[0];
  }
  return renamed;
}
