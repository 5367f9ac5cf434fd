import * as blocks from 'hikkaku/blocks';
import { type Reporter, slot, type Value } from './values.ts';

/** `sprite` is "for this sprite only", and `shared` is "for all sprites". */
export type Scope = 'sprite' | 'shared' | 'cloud';

export interface Declaration {
  id: string;
  name: string;
  scope: Scope;
  initial: string | number | readonly (string | number)[];
}

/** Something that can be read and set: a variable, or an item of a list. */
export type Place = Reporter & { set(value: Value): void; change(by: Value): void };
export type Variable = Place & { declaration: Declaration };

export interface List {
  declaration: Declaration;
  length: Reporter;
  item(index: Value): Place;
  indexOf(value: Value): Reporter;
  contains(value: Value): Reporter;
  add(value: Value): void;
  insert(index: Value, value: Value): void;
  delete(index: Value): void;
  clear(): void;
  show(): void;
  hide(): void;
}

/** Everything declared so far, by id. A project holds only those that its blocks mention. */
export const declarations = new Map<string, Declaration>();

function declare(kind: string, name: string, scope: Scope, initial: Declaration['initial']): Declaration {
  const declaration = { id: `${kind} ${name}`.replace(/\W+/g, '-'), name, scope, initial };
  if (declarations.has(declaration.id)) throw new Error(`The ${kind} "${name}" is declared twice.`);
  declarations.set(declaration.id, declaration);
  return declaration;
}

export function variable(name: string, scope: Scope = 'sprite', initial: string | number = 0): Variable {
  const declaration = declare('variable', name, scope, initial);
  const reference = { ...declaration, type: 'variable' } as const;
  return Object.assign(() => blocks.getVariable(reference), {
    declaration,
    set: (value: Value) => void blocks.setVariableTo(reference, slot(value)),
    change: (by: Value) => void blocks.changeVariableBy(reference, slot(by)),
  });
}

export function list(name: string, scope: Scope = 'sprite', items: readonly (string | number)[] = []): List {
  const declaration = declare('list', name, scope, items);
  const reference = { ...declaration, type: 'list' } as const;
  const item = (index: Value): Place => {
    const read: Reporter = () => blocks.getItemOfList(reference, slot(index));
    const set = (value: Value): void => void blocks.replaceItemOfList(reference, slot(index), slot(value));
    return Object.assign(read, { set, change: (by: Value) => set(() => blocks.add(read(), slot(by))) });
  };
  return {
    declaration,
    item,
    length: () => blocks.lengthOfList(reference),
    indexOf: (value) => () => blocks.getItemNumOfList(reference, slot(value)),
    contains: (value) => () => blocks.listContainsItem(reference, slot(value)),
    add: (value) => void blocks.addToList(reference, slot(value)),
    insert: (index, value) => void blocks.insertAtList(reference, slot(index), slot(value)),
    delete: (index) => void blocks.deleteOfList(reference, slot(index)),
    show: () => void blocks.showList(reference),
    hide: () => void blocks.hideList(reference),
    clear: () => void blocks.deleteAllOfList(reference),
  };
}
