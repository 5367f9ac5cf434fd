import { once } from 'node:events';
import { expect, test } from 'vitest';
import { jsonLines, localRoom } from './local-room.ts';

async function listening(args = []) {
  const room = await localRoom();
  const [bob, alice] = await Promise.all([room.listener(args), room.peer('alice')]);
  return {
    bob,
    send: (data) =>
      alice.send('bob', data).then(
        () => 'confirmed',
        () => 'failed',
      ),
  };
}

test('listen does not confirm a line that a slow reader has not taken when SIGTERM comes', async () => {
  const { bob, send } = await listening();
  const outcome = send(new Uint8Array(2 ** 20));
  await once(bob.child.stdout, 'data');
  bob.child.stdout.pause();
  bob.child.kill('SIGTERM');
  expect(await outcome).toBe('failed');
  const { signal, stdout } = await bob.exited;
  expect([signal, stdout.endsWith('\n')]).toEqual(['SIGTERM', false]);
});

test('listen outlasts JSON that is too deep to print, and ends quietly once its reader has gone', async () => {
  const { bob, send } = await listening();
  expect(await send(JSON.parse('['.repeat(501) + ']'.repeat(501)))).toBe('failed');
  expect(await send('first')).toBe('confirmed');
  bob.child.stdout.destroy();
  expect(await send('second')).toBe('failed');
  expect(await bob.exited).toMatchObject({ code: 0, stderr: expect.stringMatching(/^Listening.*\n$/) });
});

test('listen --count prints that many, and confirms no more', async () => {
  const { bob, send } = await listening(['--count', '2']);
  expect(await send('a')).toBe('confirmed');
  const [, extra] = await Promise.all(['b', 'c'].map(send));
  expect(extra).toBe('failed');
  expect(jsonLines((await bob.exited).stdout)).toMatchObject([{ data: 'a' }, { data: 'b' }]);
});

test('commands that show no messages confirm none', async () => {
  const room = await localRoom();
  const alice = await room.peer('alice');
  // A send to somebody who never takes it keeps the command running.
  const slow = await room.peer('slow');
  const isSending = new Promise((resolve) => slow.receive(() => new Promise(() => resolve())));
  room.start(['send', 'slow', 'Hello!', '--name', 'sender']);
  await Promise.all([
    isSending,
    room.start(['checkers', '--bot', '--name', 'robot']).printed(/Waiting/, 'stderr'),
  ]);
  for (const name of ['sender', 'robot']) {
    await expect(alice.send(name, 'Hello!')).rejects.toMatchObject({ delivery: 'not-sent' });
  }
});
