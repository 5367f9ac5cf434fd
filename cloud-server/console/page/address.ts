// The page keeps its token, its room and its tab in the link's fragment, which survives a reload and is never sent.

type Field = 'token' | 'room' | 'tab';

function fields(): URLSearchParams {
  return new URLSearchParams(location.hash.slice(1));
}

export function readAddress(field: Field): string | undefined {
  return fields().get(field) || undefined;
}

export function writeAddress(field: Field, value: string): void {
  const changed = fields();
  changed.set(field, value);
  history.replaceState(null, '', `#${changed}`);
}
