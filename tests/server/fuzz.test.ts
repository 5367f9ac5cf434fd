import fc from 'fast-check';
import { expect, test } from 'vitest';
import { setLine } from '../../cloud-server/core/wire.ts';
import { parseRoomFile } from '../../cloud-server/room-commands/room-file.ts';
import { repointGame } from '../../cloud-server/serve/repoint-game.ts';
import { encodeUpdate, readPlainSet } from '../../cloud-server/shell/frames.ts';
import { SET_FRAMES } from './support/client-frames.ts';
import { simulate } from './support/simulated.ts';

const RUNS = { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 300) };
const anyText = fc.string({ unit: 'binary' });
const name = fc.oneof(
  fc.constantFrom('☁ a', '☁ b', '__proto__'),
  anyText.map((text) => `☁ ${text}`),
);
const digits = fc.stringMatching(/^\d{0,30}$/);
const junk = fc.oneof(anyText, fc.jsonValue(), fc.constant({ toString: 1, valueOf: 1 }));
const message = fc.record(
  {
    method: fc.oneof(
      { arbitrary: fc.constantFrom('set', 'set', 'create', 'rename', 'delete', 'handshake'), weight: 9 },
      junk,
    ),
    user: fc.oneof(fc.constant('a'), junk),
    project_id: fc.oneof(fc.constant('1'), junk),
    name: fc.oneof(name, junk),
    new_name: fc.oneof(name, junk),
    value: fc.oneof(digits, fc.double(), junk),
  },
  { requiredKeys: ['method'] },
);
const frame = fc.oneof(
  { arbitrary: message.map((fields) => JSON.stringify(fields)), weight: 9 },
  anyText,
  fc.json(),
);

test('junk from one client harms only that client, and its reasons are safe to print', () => {
  const profiles = fc.constantFrom('scratch', 'turbowarp', 'host');
  const property = fc.property(profiles, fc.array(fc.tuple(frame, fc.boolean())), (profile, frames) => {
    const { join, connect, wait, reasons } = simulate({ profile });
    const [writer, reader] = [join(), join()];
    for (const [text, isJoined] of frames) (isJoined ? join() : connect()).sendText(text);
    writer.set('123', reader.heard[0]?.name);
    wait(1000);
    expect(reader.values().at(-1)).toBe('123');
    for (const { name, value } of reader.heard)
      expect([typeof name, Number.isNaN(Number(value))]).toEqual(['string', false]);
    for (const reason of reasons) expect(reason).toMatch(/^\P{Cc}{1,700}$/u);
  });
  fc.assert(property, RUNS);
});

test('a frame of nothing but nesting or digits is refused like any other junk', () => {
  const { join } = simulate({ profile: 'host' });
  const nested = join();
  nested.sendText(`{"method":"set","name":"x","value":${'['.repeat(400_000)}${']'.repeat(400_000)}}`);
  nested.set(`${'1'.repeat(99_999)}x`);
  nested.sendText('['.repeat(1_000_000));
  expect(nested.closeCode).toBe(4000);
});

test.each(Object.entries(SET_FRAMES))('the fast reader takes what %s writes', (_client, format) => {
  for (const project_id of [104, '104', 'p4-@Mon jeu préféré.sb3'])
    for (const value of ['007', '-1.5', '', 0, -12.25, 1234567890123])
      for (const ending of ['', '\n']) {
        const text = format({ user: 'player_1-a', project_id, name: '☁ é', value }).trimEnd() + ending;
        const read = readPlainSet(Buffer.from(text));
        expect(read, text).toEqual({ method: 'set', name: '☁ é', value: JSON.parse(text).value });
      }
});

test('the fast reader agrees with the JSON parser on every frame that it takes', () => {
  let taken = 0;
  const edit = fc.option(fc.tuple(fc.nat(), fc.constantFrom(...'"\\\n,}0-.e é\u0000')), { freq: 2 });
  const fields = fc.record({
    user: fc.constant('a'),
    project_id: fc.oneof(fc.nat(), anyText),
    name,
    value: fc.oneof(digits, fc.integer(), fc.double()),
  });
  const formats = fc.constantFrom(...Object.values(SET_FRAMES));
  const property = fc.property(formats, fields, edit, (format, fields, edit) => {
    const characters = [...format(fields)];
    if (edit) characters.splice(edit[0] % characters.length, 0, edit[1]);
    const bytes = Buffer.from(characters.join(''));
    const read = readPlainSet(bytes);
    if (!read) return;
    taken++;
    expect(JSON.parse(bytes.toString())).toMatchObject(read);
  });
  fc.assert(property, { ...RUNS, numRuns: 10 * RUNS.numRuns });
  expect(taken).toBeGreaterThan(RUNS.numRuns);
});

test('the fast writer gives the same bytes as the plain one', () => {
  const property = fc.property(
    name,
    fc.oneof(digits, fc.double({ noNaN: true, noDefaultInfinity: true })),
    (name, value) => {
      expect(Buffer.from(encodeUpdate({ name, value, writerId: 1 }), 'latin1').toString()).toBe(
        setLine(name, value),
      );
    },
  );
  fc.assert(property, RUNS);
});

test('a room file is either taken whole or refused in one line', () => {
  const file = fc.oneof(
    anyText,
    fc.json(),
    fc.dictionary(name, fc.oneof(digits, junk)).map((variables) => JSON.stringify({ variables })),
  );
  const property = fc.property(file, (text) => {
    let variables;
    try {
      variables = parseRoomFile(Buffer.from(text)).variables;
    } catch (error) {
      expect(error).toMatchObject({ name: 'Error', message: expect.stringMatching(/^\P{Cc}+$/u) });
      return;
    }
    expect([...variables]).toEqual(Object.entries(JSON.parse(text).variables));
  });
  fc.assert(property, RUNS);
});

test("a game's cloud address is replaced wherever the page is cut into chunks", async () => {
  const page = (address: string) =>
    `${'é'.repeat(300)}new Scaffolding.Cloud.WebSocketProvider(${address}, "1")${'x'.repeat(300)}`;
  const original = page('["wss://a.example","wss://b.example"]');
  for (let cut = 0; cut < original.length; cut++) {
    let served = '';
    for await (const bytes of repointGame([original.slice(0, cut), original.slice(cut)] as never))
      served += bytes.toString('latin1');
    expect(served).toBe(page('location.origin.replace(/^http/, "ws")'));
  }
});
