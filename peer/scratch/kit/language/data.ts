import {
  command,
  type Declaration,
  predicate,
  type Reporter,
  reporter,
  type Scope,
  slot,
  type Value,
} from './blocks.ts';
import type { Scalar } from './sb3.ts';
import { plus } from './values.ts';

/** Something that can be read and set: a variable, or an item of a list. */
export type Place = Reporter & { set(value: Value): void; change(by: Value): void };
export type Variable = Place & { declaration: Declaration; show(): void; hide(): void };

export interface List {
  declaration: Declaration;
  length: Reporter;
  /** The items joined: with spaces between them, unless each is one letter. */
  contents: Reporter;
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

const VARIABLE = slot.data('VARIABLE');
const LIST = slot.data('LIST');
const INDEX = slot.integer('INDEX');
const ITEM = slot.text('ITEM');

function declare(kind: string, name: string, scope: Scope, initial: Declaration['initial']): Declaration {
  return { id: `${kind} ${name}`.replace(/\W+/g, '-'), name, scope, initial };
}

/** A project holds only the variables and lists that its blocks or monitors mention. */
export function variable(name: string, scope: Scope = 'sprite', initial: Scalar = 0): Variable {
  const it = declare('variable', name, scope, initial);
  return Object.assign(reporter('data_variable', VARIABLE)(it), {
    declaration: it,
    set: (value: Value) => command('data_setvariableto', VARIABLE, slot.text('VALUE'))(it, value),
    change: (by: Value) => command('data_changevariableby', VARIABLE, slot.number('VALUE'))(it, by),
    show: () => command('data_showvariable', VARIABLE)(it),
    hide: () => command('data_hidevariable', VARIABLE)(it),
  });
}

export function list(name: string, scope: Scope = 'sprite', items: readonly Scalar[] = []): List {
  const it = declare('list', name, scope, items);
  const item = (index: Value): Place => {
    const read = reporter('data_itemoflist', LIST, INDEX)(it, index);
    const set = (value: Value): void =>
      command('data_replaceitemoflist', LIST, INDEX, ITEM)(it, index, value);
    return Object.assign(read, { set, change: (by: Value) => set(plus(read, by)) });
  };
  return {
    declaration: it,
    item,
    length: reporter('data_lengthoflist', LIST)(it),
    contents: reporter('data_listcontents', LIST)(it),
    indexOf: (value) => reporter('data_itemnumoflist', LIST, ITEM)(it, value),
    contains: (value) => predicate('data_listcontainsitem', LIST, ITEM)(it, value),
    add: (value) => command('data_addtolist', LIST, ITEM)(it, value),
    insert: (index, value) => command('data_insertatlist', LIST, ITEM, INDEX)(it, value, index),
    delete: (index) => command('data_deleteoflist', LIST, INDEX)(it, index),
    show: () => command('data_showlist', LIST)(it),
    hide: () => command('data_hidelist', LIST)(it),
    clear: () => command('data_deletealloflist', LIST)(it),
  };
}
