import { once } from 'node:events';
import { PassThrough } from 'node:stream';
import { expect, test } from 'vitest';
import { skippingWhenBehind } from '../../peer/terminal/shell/watch.ts';
import { jsonLines, localRoom } from './local-room.ts';

test('watch tells who claimed, sent and acknowledged what, as text and as JSON, and stays unseen', async () => {
  const room = await localRoom();
  const [text, json] = [[], ['--json']].map((flags) => room.start(['watch', '--link', 'classic', ...flags]));
  await Promise.all([text.printed(/watching room 2/), json.printed(/"connected"/)]);
  const [alice] = await Promise.all(['alice', 'bob'].map((name) => room.peer(name, { link: 'classic' })));
  await alice.send('bob', '\x1b[2J\x9bWazzup!');
  await text.printed(/claim +alice.*message +alice.*bob.*Wazzup!.*ack +bob/s);
  await json.printed(/"type":"message".*\n/);
  expect(alice.users).toHaveLength(1);

  json.child.kill('SIGINT');
  const { signal, stdout } = await json.exited;
  expect(signal).toBe('SIGINT');
  expect(jsonLines(stdout).filter(({ type }) => type === 'message')).toMatchObject([
    { from: { name: 'alice' }, to: { name: 'bob' }, data: '\x1b[2J\x9bWazzup!' },
  ]);
  for (const command of ['\x1b[2J', '\x9b']) expect(stdout + text.output.stdout).not.toContain(command);
});

test('watch keeps 16 MiB for a reader that has stopped, and then says what it left out', async () => {
  const output = new PassThrough();
  const line = Buffer.alloc(1_000_000);
  const shown = [];
  const show = skippingWhenBehind(output, (sighting) => shown.push(sighting) && output.write(line));
  for (let atMs = 0; atMs < 20; atMs++) show({ atMs, type: 'message', text: '' });
  expect(shown).toHaveLength(17);
  await once(output.resume(), 'drain');
  show({ atMs: 20, type: 'ack', text: '' });
  expect(shown.slice(17)).toMatchObject([{ atMs: 17, type: 'skipped', count: 3 }, { type: 'ack' }]);
});
