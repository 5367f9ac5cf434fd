import { type Declaration, messageId } from '../kit/language/blocks.ts';
import type { Code } from '../kit/language/code.ts';
import { isList } from '../kit/language/project.ts';
import type { SavedProject, SavedTarget, Scalar } from '../kit/language/sb3.ts';
import { mentionsIn, type Name } from './scripts.ts';

/** Starts each name that games need not know, and each that had to give way to one of the author's. */
export const PREFIX = 'cloudpost ';

export function unusedName(name: string, isTaken: (name: string) => boolean): string {
  return isTaken(name) ? unusedName(PREFIX + name, isTaken) : name;
}

/** Whether `unusedName` could have made it from ours. */
export function isFormOf(name: string, ours: string): boolean {
  return name.endsWith(ours) && name.slice(0, -ours.length).replaceAll(PREFIX, '') === '';
}

export function namesIn({ variables, lists, broadcasts }: SavedTarget): Name[] {
  return [
    ...Object.entries(variables).map(([id, [name]]): Name => ({ kind: 'variable', id, name: String(name) })),
    ...Object.entries(lists).map(([id, [name]]): Name => ({ kind: 'list', id, name: String(name) })),
    ...Object.entries(broadcasts).map(([id, name]): Name => ({ kind: 'message', id, name: String(name) })),
  ];
}

/** Scratch ignores capitals in broadcasts only. */
const keyOf = ({ kind, name }: Omit<Name, 'id'>): string =>
  `${kind} ${kind === 'message' ? name.toLowerCase() : name}`;

const nameOf = (data: Declaration): Name => ({
  kind: isList(data) ? 'list' : 'variable',
  name: data.name,
  id: data.id,
});
const messageNamed = (name: string): Name => ({ kind: 'message', name, id: messageId(name) });

/** What the code shares with other sprites. */
export function sharedNames({ data, messages }: Code): Name[] {
  return [
    ...[...data].filter(({ scope }) => scope !== 'sprite').map(nameOf),
    ...[...messages].map(messageNamed),
  ];
}

/** Ids outlive renaming in the editor. Importing a sprite keeps names, but may change ids. */
export function findOurs(ours: Name, among: Name[]): Name | undefined {
  const ofKind = among.filter(({ kind }) => kind === ours.kind);
  const withoutMonitorPlace = (id: string): string => id.replace(/-\d+-\d+$/, '');
  return (
    ofKind.find(({ id }) => id === ours.id) ??
    ofKind.find(({ name }) => name === ours.name) ??
    ofKind.find(({ id, name }) => withoutMonitorPlace(id) === ours.id || isFormOf(name, ours.name))
  );
}

/** Gives our variables, lists and broadcasts their places in a project. On a clash, ours take another name. */
export class Names {
  /** Our usual name, and the one that it has here. Only those that games use. */
  readonly renamed = new Map<string, string>();
  readonly #project: SavedProject;
  readonly #stage: SavedTarget;
  readonly #inherited = new Map<SavedTarget, Name[]>();
  readonly #shared = new Map<string, Name>();
  /** Scratch makes a variable for a block that mentions a missing one, so mentions take up names too. */
  readonly #used = new Map<SavedTarget, Set<string>>();
  readonly #ids = new Set<string>();

  /** The inherited ids are an older sprite's. Those that the author does not use are removed. */
  constructor(project: SavedProject, inheritedIds: Set<string>) {
    this.#project = project;
    this.#stage = project.targets[0] as SavedTarget;
    const mentions = project.targets.map(mentionsIn);
    const wanted = new Set([...mentions.flat(), ...(project.monitors ?? [])].map(({ id }) => id));
    project.targets.forEach((target, index) => {
      for (const id of inheritedIds) {
        if (!wanted.has(id))
          for (const table of [target.variables, target.lists, target.broadcasts]) delete table[id];
      }
      const declared = namesIn(target);
      this.#inherited.set(
        target,
        declared.filter(({ id }) => inheritedIds.has(id)),
      );
      for (const name of [...declared, ...(mentions[index] ?? [])]) this.#take(name, target);
    });
  }

  /** Lets our code mention one of the author's variables. */
  lend(name: Name): void {
    this.#shared.set(keyOf(name), name);
  }

  /** Points the code at the project's names, and adds those that are missing. */
  bind(code: Code, owner: SavedTarget): void {
    const places = new Map<string, Name>();
    const bindOne = (ours: Name, holder: SavedTarget, store: (place: Name) => void): void => {
      const isShared = holder === this.#stage;
      let place = isShared ? this.#shared.get(keyOf(ours)) : undefined;
      if (!place) {
        place = this.#findPlace(ours, holder);
        store(place);
        if (isShared) this.#shared.set(keyOf(ours), place);
        if (isShared && place.name !== ours.name && !ours.name.startsWith(PREFIX))
          this.renamed.set(ours.name, place.name);
      }
      places.set(keyOf(ours), place);
    };
    for (const data of code.data) {
      const holder = data.scope === 'sprite' ? owner : this.#stage;
      bindOne(nameOf(data), holder, ({ id, name }) => {
        if (Array.isArray(data.initial)) holder.lists[id] = [name, data.initial];
        else if (data.scope === 'cloud') holder.variables[id] = [name, data.initial as Scalar, true];
        else holder.variables[id] = [name, data.initial as Scalar];
      });
    }
    for (const message of code.messages) {
      bindOne(messageNamed(message), this.#stage, ({ id, name }) => {
        this.#stage.broadcasts[id] = name;
      });
    }
    for (const mention of mentionsIn(code)) mention.pointTo(places.get(keyOf(mention)) as Name);
    for (const comment of Object.values(code.comments)) {
      comment.text = comment.text.replace(/"([^"]+)"/g, (_, name) => `"${this.renamed.get(name) ?? name}"`);
    }
  }

  #findPlace(ours: Name, holder: SavedTarget): Name {
    const unclaimed = this.#inherited.get(holder) ?? [];
    const inherited = findOurs(ours, unclaimed);
    if (inherited) return unclaimed.splice(unclaimed.indexOf(inherited), 1)[0] as Name;
    const neighbours = holder === this.#stage ? this.#project.targets : [this.#stage, holder];
    const isTaken = (name: string): boolean =>
      neighbours.some((target) => this.#used.get(target)?.has(keyOf({ ...ours, name })));
    const place = {
      ...ours,
      name: unusedName(ours.name, isTaken),
      id: unusedName(ours.id, (id) => this.#ids.has(id)),
    };
    this.#take(place, holder);
    return place;
  }

  #take(name: Name, holder: SavedTarget): void {
    this.#used.set(holder, (this.#used.get(holder) ?? new Set<string>()).add(keyOf(name)));
    this.#ids.add(name.id);
  }
}
