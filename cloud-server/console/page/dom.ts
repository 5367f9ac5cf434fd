export function byId<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}

/** Leaves unchanged text alone, so that a selection in it survives. */
export function setText(node: Element, text: string): void {
  if (node.textContent !== text) node.textContent = text;
}

/** A row with one cell for each entry: a class name for a cell of text, or a ready element. */
export function makeRow(cells: (string | HTMLElement)[], tag = 'div'): HTMLElement {
  const row = document.createElement(tag);
  row.append(
    ...cells.map((cell) =>
      typeof cell === 'string' ? Object.assign(document.createElement('span'), { className: cell }) : cell,
    ),
  );
  return row;
}

export function fillRow(row: HTMLElement, texts: string[]): void {
  for (const [index, text] of texts.entries()) {
    const cell = row.children[index] as HTMLElement;
    setText(cell, text);
    cell.title = text;
  }
}

/** Shows a list, and keeps each item's row from one report to the next, so that clicks and focus are not lost. */
export function listView<Item>(
  parent: HTMLElement,
  keyOf: (item: Item) => unknown,
  create: (item: Item) => HTMLElement,
  update: (row: HTMLElement, item: Item) => void,
): (items: Item[]) => void {
  let rows = new Map<unknown, HTMLElement>();
  return (items) => {
    const wanted = new Map(items.map((item) => [keyOf(item), rows.get(keyOf(item)) ?? create(item)]));
    for (const [key, row] of rows) if (!wanted.has(key)) row.remove();
    rows = wanted;
    let next = parent.firstElementChild;
    for (const item of items) {
      const row = wanted.get(keyOf(item)) as HTMLElement;
      if (row === next) next = row.nextElementSibling;
      else parent.insertBefore(row, next);
      update(row, item);
    }
  };
}

export function clockTime(ms: number): string {
  return `${new Date(ms).toTimeString().slice(0, 8)}.${`${ms % 1000}`.padStart(3, '0')}`;
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}
