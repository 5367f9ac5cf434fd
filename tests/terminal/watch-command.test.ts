import { expect, test } from 'vitest';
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
