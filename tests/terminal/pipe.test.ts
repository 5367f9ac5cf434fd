import { once } from 'node:events';
import { expect, test } from 'vitest';
import { instructionIn } from '../../peer/terminal/pipe/instructions.ts';
import { inUtf8, linesOf } from '../../peer/terminal/pipe/lines.ts';
import { jsonLines, localRoom, nextEvent } from './local-room.ts';

async function botAndAlice() {
  const room = await localRoom({ profile: 'host' });
  const bot = room.start(['pipe', '--name', 'robot', '--handle', 'add', 'ping']);
  const [alice] = await Promise.all([
    room.peer('alice'),
    bot.printed(/"join".*"alice"/),
    bot.printed(/"ready"/),
  ]);
  const write = (...lines) =>
    bot.child.stdin.write(lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
  /** The first whole line that matches. */
  const line = async (pattern: string) =>
    JSON.parse((await bot.printed(RegExp(`^.*${pattern}.*\n`, 'm')))[0]);
  return { room, bot, alice, write, line, from: { id: alice.id, name: 'alice' } };
}

test('messages, broadcasts, requests and notifications go both ways', async () => {
  const { bot, alice, write, line, from } = await botAndAlice();
  const got = [];
  alice.on('message', ({ data }) => got.push(data));
  alice.handle('double', (number) => number * 2);
  alice.handle('note', (data) => void got.push(data));
  write(
    { type: 'send', to: 'Alice', data: 'é', id: 'first' },
    { type: 'send', to: [from], kind: 'bytes', data: 'AP8=' },
    { type: 'broadcast', data: { round: 3 }, id: 2 },
    { type: 'notify', to: from, topic: 'note', data: [1] },
    { type: 'request', to: alice.id, topic: 'double', data: 21, id: 3 },
    { type: 'users' },
  );
  expect(await line('"answer"')).toEqual({ type: 'answer', id: 3, kind: 'json', data: 42 });
  expect(got).toEqual(['é', Uint8Array.of(0, 255), { round: 3 }, [1]]);
  expect(await line('"users"')).toEqual({ type: 'users', users: [from], away: [] });

  await Promise.all([alice.broadcast('Hello!'), alice.notify('robot', 'ping', 7)]);
  expect(await line('"message"')).toEqual({ type: 'message', from, kind: 'text', data: 'Hello!' });
  expect(await line('"notify"')).toEqual({ type: 'notify', from, topic: 'ping', kind: 'json', data: 7 });
  const asked = Promise.allSettled(
    ['add', 'add', 'other'].map((topic) => alice.request('robot', topic, [1, 2])),
  );
  expect(await line('"request","id":2')).toMatchObject({ from, topic: 'add', data: [1, 2] });
  write({ type: 'answer', id: 2, error: 'Not today.' }, { type: 'answer', id: 1, data: 3, error: null });
  expect(await asked).toMatchObject([
    { value: 3 },
    { reason: { code: 'handler-failed', message: expect.stringContaining('Not today.') } },
    { reason: { code: 'no-handler' } },
  ]);

  // Python's json module gives up at about 1,000 levels, which would end the bot.
  const deep = JSON.parse('['.repeat(1200) + ']'.repeat(1200));
  await expect(alice.request('robot', 'add', deep)).rejects.toThrow('500 levels');
  await expect(alice.send('robot', deep)).rejects.toThrow();
  alice.handle('deep', () => deep);
  write({ type: 'request', to: 'alice', topic: 'deep', id: 4 });
  expect(await line('"error".*answer.*500 levels')).toMatchObject({
    code: 'handler-failed',
    delivery: 'unknown',
  });

  await alice.close();
  expect(await line('"gone"')).toEqual({ type: 'gone', user: from });
  bot.child.stdin.end();
  const { code, stdout } = await bot.exited;
  const done = jsonLines(stdout).filter(({ type }) => type === 'done');
  expect([code, done.map(({ id }) => id)]).toEqual([1, ['first', 2]]);
});

test('each bad line is told its cause, and the next good one is obeyed', async () => {
  const { bot, alice } = await botAndAlice();
  const bad = [
    ["{'type': 'users'}", /not JSON/],
    ['[]', /"type" is one of: send, /],
    ['{"type":"send","to":"alice","text":"hi","id":9}', /"text" is not one of its fields: .*data/],
    ['{"type":"send","to":"alice"}', /has no "data"/],
    ['{"type":"send","to":5,"data":1}', /"to" must be a name/],
    ['{"type":"send","to":"a b","data":1}', /"a b" is not a user/],
    ['{"type":"broadcast","data":9007199254740993,"id":"big"}', /would lose digits/],
    ['{"type":"broadcast","kind":"bytes","data":"?"}', /base64/],
    ['{"type":"broadcast","kind":"text","data":12}', /"data" must be text/],
    ['{"type":"answer","id":4}', /no request has had/],
    [Buffer.from('"é"', 'latin1'), /not UTF-8/],
    [`"${'x'.repeat(2 ** 23)}"`, /longer than 8,388,608 bytes/],
  ] as const;
  for (const [text] of bad) for (const part of [text, '\r\n']) bot.child.stdin.write(part);
  bot.child.stdin.end('\r\n\ufeff {"type":"send","to":"alice","data":"still here"}');
  expect(await nextEvent(alice, 'message')).toMatchObject({ data: 'still here' });
  const { code, stdout, stderr } = await bot.exited;
  const errors = jsonLines(stdout).filter(({ type }) => type === 'error');
  expect(errors.toSorted((a, b) => a.line - b.line)).toMatchObject(
    bad.map(([, cause], index) => ({ line: index + 1, message: expect.stringMatching(cause) })),
  );
  expect(errors.find(({ id }) => id === 9)).toMatchObject({ line: 3, code: 'bad-line' });
  expect(errors.find(({ id }) => id === 'big')).toMatchObject({ line: 7 });
  expect([code, stderr]).toEqual([1, expect.stringContaining('12 lines failed')]);
});

test('the end of input finishes more sends than the library would queue, and the answers', async () => {
  const { bot, alice, write, line } = await botAndAlice();
  const got = [];
  alice.on('message', ({ data }) => got.push(data));
  const asked = Promise.allSettled([alice.request('robot', 'add'), alice.request('robot', 'add')]);
  await line('"request","id":2');
  const numbers = Array.from({ length: 10_500 }, (_, index) => index);
  write(...numbers.map((data) => ({ type: 'send', to: 'alice', data })), { type: 'answer', id: 1, data: 3 });
  bot.child.stdin.end();
  expect(await nextEvent(alice, 'leave')).toMatchObject({ reason: 'left' });
  expect(got).toEqual(numbers);
  expect(await asked).toMatchObject([
    { value: 3 },
    { reason: { message: expect.stringContaining('stopped') } },
  ]);
  expect((await bot.exited).code).toBe(0);
});

test('while its reader is stuck, it confirms nothing, and keeps no history of who came and went', async () => {
  const { room, bot, alice } = await botAndAlice();
  const outcome = alice.send('robot', new Uint8Array(2 ** 20)).catch(() => 'failed');
  await bot.printed(/"message"/);
  bot.child.stdout.pause();
  const visitor = await room.peer('visitor');
  await visitor.request('robot', 'unknown').catch(() => {});
  await visitor.close();
  expect(await Promise.race([outcome, 'waiting'])).toBe('waiting');
  await room.peer('stayer');
  bot.child.stdout.resume();
  expect(await outcome).toBe(undefined);
  await bot.printed(/"join".*"stayer"/);
  expect(bot.output.stdout.includes('visitor')).toBe(false);

  const lost = alice.send('robot', new Uint8Array(2 ** 20)).catch(() => 'failed');
  await once(bot.child.stdout, 'data');
  bot.child.stdout.pause();
  bot.child.kill('SIGTERM');
  expect(await lost).toBe('failed');
  expect((await bot.exited).signal).toBe('SIGTERM');
});

test("a field that is null, as Python's None is, counts as left out", () => {
  const send = { type: 'send', to: 'bob', data: null };
  expect(instructionIn({ ...send, id: null, kind: null, timeout: null })).toEqual(send);
});

test("a file from PowerShell's > gives the same lines", async () => {
  const input = Buffer.from('\ufeff"Zoë 😀"\r\n"\u010a"', 'utf16le');
  for (const bytes of [input, Buffer.from(input).swap16()]) {
    const lines = [];
    const chunks = [bytes.subarray(0, 15), bytes.subarray(15)];
    for await (const line of linesOf(inUtf8(chunks), 99)) lines.push(`${line}`);
    expect(lines).toEqual(['"Zoë 😀"\r', '"\u010a"']);
  }
});

test('lines are the same however the input is cut', async () => {
  const input = Buffer.from('ab\n\ntoo long\nabcd\nend');
  for (let size = 1; size <= input.length; size++) {
    const chunks = [];
    for (let at = 0; at < input.length; at += size) chunks.push(input.subarray(at, at + size));
    const lines = [];
    for await (const line of linesOf(chunks, 4)) lines.push(line?.toString());
    expect(lines).toEqual(['ab', '', undefined, 'abcd', 'end']);
  }
});
