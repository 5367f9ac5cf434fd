import { type List, list, type Place, type Value, type Variable } from '../../language/index.ts';

export interface Table<Name extends string> {
  /** Each is the item in the current row, and has its whole list as `all`. */
  fields: Record<Name, Place & { all: List }>;
  lists: List[];
  size: Value;
  /** Before the current row, which may be one past the last. */
  insert(values: Record<Name, Value>): void;
  deleteRow(): void;
}

/** Lists that match row for row. `initialName` becomes the list "TITLE initial name". */
export function table<Name extends string>(title: string, row: Variable, names: Name[]): Table<Name> {
  const words = (name: string): string => name.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
  const columns = names.map((name) => ({ name, all: list(`${title} ${words(name)}`) }));
  const fields = columns.map(({ name, all }) => [name, Object.assign(all.item(row), { all })]);
  const lists = columns.map(({ all }) => all);
  return {
    fields: Object.fromEntries(fields),
    lists,
    size: (lists[0] as List).length,
    insert(values) {
      for (const { name, all } of columns) all.insert(row, values[name]);
    },
    deleteRow() {
      for (const all of lists) all.delete(row);
    },
  };
}
