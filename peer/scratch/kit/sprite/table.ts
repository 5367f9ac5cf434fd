import { type List, list, type Place, type Value, type Variable } from '../language/index.ts';

/** One list of a table. Used as a value, it is the item in the current row. */
export type Cell = Place & { all: List };

export function cell(listName: string, row: Variable): Cell {
  const all = list(listName);
  return Object.assign(all.item(row), { all });
}

export interface Table<Name extends string> {
  fields: Record<Name, Cell>;
  lists: List[];
  size: Value;
  /** Before the current row, which may be one past the last. */
  insert(values: Record<Name, Value>): void;
  deleteRow(): void;
}

/** Lists that match row for row. `initialName` becomes the list "TITLE initial name". */
export function table<Name extends string>(title: string, row: Variable, names: Name[]): Table<Name> {
  const words = (name: string): string => name.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
  const cells = names.map((name) => [name, cell(`${title} ${words(name)}`, row)] as const);
  const lists = cells.map(([, { all }]) => all);
  return {
    fields: Object.fromEntries(cells) as Record<Name, Cell>,
    lists,
    size: (lists[0] as List).length,
    insert(values) {
      for (const [name, { all }] of cells) all.insert(row, values[name]);
    },
    deleteRow() {
      for (const all of lists) all.delete(row);
    },
  };
}
