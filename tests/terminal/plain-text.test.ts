import fc from 'fast-check';
import { expect, test } from 'vitest';
import { jsonLine } from '../../peer/terminal/plain-text.ts';
import { shownDigits } from '../../peer/terminal/ui/link-activity.ts';
import { cut, toAnsi, widthOf, wrapped } from '../../peer/terminal/ui/spans.ts';

const COMMANDS = ['\x1b', '\x9b', '\x07', '\r', '\n', '\b', '\x7f', '\u202e', '\u2028'];
const texts = fc.string({ unit: fc.constantFrom(...COMMANDS, '[', '2', 'J', ' ', 'é', '"') });
const commandsIn = (text) => COMMANDS.filter((command) => text.includes(command));
const check = (property) => fc.assert(property, { seed: 1 });

test('no text can command the terminal or pass its width', () => {
  check(
    fc.property(fc.array(texts), fc.nat(30), (spans, width) => {
      expect(commandsIn(toAnsi(spans))).toEqual([]);
      expect(widthOf(cut(spans, width))).toBe(Math.min(width, widthOf(spans)));
    }),
  );
});

test('a JSON line is safe to print, and parses to the same value', () => {
  check(
    fc.property(texts, (text) => {
      expect(commandsIn(jsonLine({ text }).slice(0, -1))).toEqual([]);
      expect(JSON.parse(jsonLine({ text }))).toEqual({ text });
    }),
  );
});

test('wrapping keeps every character, and breaks only words that are too long', () => {
  expect(wrapped('one two three abcdefghijk z', 7)).toEqual(['one two', 'three', 'abcdefg', 'hijk z']);
});

test('words that a stranger writes in a variable are not shown', () => {
  expect(['-1.5', 'rude words'].map(shownDigits)).toEqual(['-1.5', '(not a number)']);
});
