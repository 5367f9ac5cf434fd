/** A school may have turned storage off. */
function withStorage<Result>(use: (storage: Storage) => Result): Result | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

/** This tab's own value, or else the last that any tab saved. */
export function recall(item: string): string {
  return history.state?.[item] ?? withStorage((storage) => storage.getItem(`cloudpost ${item}`)) ?? '';
}

/** It outlives a reload, and needs no storage. */
export function saveInTab(item: string, value: string): void {
  history.replaceState({ ...history.state, [item]: value }, '');
}

export function save(item: string, value: string): void {
  saveInTab(item, value);
  withStorage((storage) => storage.setItem(`cloudpost ${item}`, value));
}
