import type { Key } from 'ink';

const NAMED_KEYS = {
  upArrow: 'up',
  downArrow: 'down',
  leftArrow: 'left',
  rightArrow: 'right',
  pageUp: 'page-up',
  pageDown: 'page-down',
  return: 'enter',
  escape: 'escape',
  backspace: 'backspace',
  delete: 'backspace',
} as const;

const NAMED_CHARACTERS: Record<string, string> = {
  '\r': 'enter',
  '\n': 'enter',
  '\t': 'tab',
  '\b': 'backspace',
  '\x7f': 'backspace',
};

/** Ink hands over pasted or quickly typed text in one piece, Enter and all. */
export function keysOf(input: string, key: Key): string[] {
  if (key.tab) return [key.shift ? 'shift-tab' : 'tab'];
  const named = Object.entries(NAMED_KEYS).find(([flag]) => key[flag as keyof Key]);
  if (named) return [named[1]];
  if (key.ctrl) return [`ctrl-${input}`];
  return [...input.replaceAll('\r\n', '\r')].map(
    (character) =>
      NAMED_CHARACTERS[character] ??
      (character < ' ' ? `ctrl-${String.fromCharCode(96 + character.charCodeAt(0))}` : character),
  );
}

/** The index after a step through a list that wraps round. */
export function cycled(index: number, step: number, length: number): number {
  return length === 0 ? 0 : (index + step + length) % length;
}
