import { expect, test } from 'vitest';
import { formatRoomFile, parseRoomFile } from '../../cloud-server/room-commands/room-file.ts';

test('a room file means the same however an editor saved it', () => {
  const text = '{\r\n  "variables": { "☁ a": "1", "constructor": 2 }\r\n}\r\n';
  const marked = `\ufeff${text}`;
  for (const bytes of [
    Buffer.from(text),
    Buffer.from(marked),
    Buffer.from(marked, 'utf16le'),
    Buffer.from(marked, 'utf16le').swap16(),
  ]) {
    expect(Object.fromEntries(parseRoomFile(bytes).variables)).toEqual({ '☁ a': '1', constructor: 2 });
  }
});

test.each([
  ['{"variables": {"☁ a": 1,}}', 'not JSON'],
  ['{"☁ a": 1}', 'should look like'],
  ['{"version": 2, "variables": {}}', 'only version 1'],
  ['{"variables": {"☁ a": "ten"}}', 'only numbers'],
  ['{"variables": {"☁ a": 12345678901234567890123}}', 'in quotes'],
  ['{"variables": {"☁ a": 0.12345678901234567890123}}', 'in quotes'],
  ['{"variables": {"☁ a": 9007199254740993, "☁ b": "9007199254740992"}}', 'in quotes'],
])('the room file %s is refused', (text, reason) => {
  expect(() => parseRoomFile(Buffer.from(text))).toThrow(reason);
});

test('an exported room is plain text, and comes back with every digit', () => {
  const values = ['007', '', '-.5', '9'.repeat(100_000), 1e21, 2 ** 53 + 2, 0.1 + 0.2, -5e-324, 0];
  const variables = new Map(
    values.map((value, index) => [`☁ "\\\u009b\u202e\u{e0001}\ud800 ${'1'.repeat(30)}${index}`, value]),
  );
  const text = formatRoomFile('1', variables);
  expect(text).not.toMatch(/[\u009b\u202e]/);
  expect(parseRoomFile(Buffer.from(text))).toEqual({ room: '1', variables });
});

test('a number may be spelled in any way that loses nothing', () => {
  const text =
    '{"version": "1", "variables": {"☁ a": 1E21, "☁ b": 1000000000000000000000, "☁ c": 0.000000100}}';
  expect([...parseRoomFile(Buffer.from(text)).variables.values()]).toEqual([1e21, 1e21, 1e-7]);
});
