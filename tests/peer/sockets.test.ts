import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { describe, expect, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { startCloudServer } from '../../cloud-server/index.ts';
import { createPeer, type Peer, type PeerEvents } from '../../peer/index.ts';
import { prose } from '../bench/inputs.ts';
import { LINKS } from '../sim/world.ts';

const next = <Name extends keyof PeerEvents>(peer: Peer, name: Name) =>
  new Promise<PeerEvents[Name]>((resolve) => peer.on(name, resolve));

/** A program of a user's, run against the built package. */
function startProgram(source: string) {
  const args = ['--input-type=module', '-e', `import { createPeer } from 'cloudpost';\n${source}`];
  return spawn(process.execPath, args, { stdio: ['ignore', 'inherit', 'inherit'] });
}

describe.concurrent('over real sockets', () => {
  test.for(LINKS)('text and requests get through faults on %s', async (link) => {
    await using cloud = await startCloudServer({ port: 0, faults: { seed: 7, repeat: 0.2, damage: 0.02 } });
    await using alice = createPeer({ url: cloud.url, name: 'alice', link });
    await using bob = createPeer({ url: cloud.url, name: 'bob', link });
    bob.handle('length', (text) => String(text).length);
    await Promise.all([alice.join(), bob.join()]);
    const text = prose().slice(0, 600);
    await alice.send('bob', text);
    expect(await next(bob, 'message')).toEqual({ from: { id: alice.id, name: 'alice' }, data: text });
    expect(await alice.request('bob', 'length', 'Wazzup!')).toBe(7);
  });

  test.for(LINKS)('a process killed with SIGKILL is removed on %s', async (link, { onTestFinished }) => {
    await using cloud = await startCloudServer({ port: 0 });
    await using alice = createPeer({ url: cloud.url, name: 'alice', link, graceMs: 1000 });
    const child = startProgram(
      `await createPeer({ url: '${cloud.url}', name: 'bob', link: '${link}' }).join();`,
    );
    onTestFinished(() => void child.kill('SIGKILL'));
    await Promise.all([next(alice, 'join'), alice.join()]);
    await alice.send('bob', 'Wazzup!');
    child.kill('SIGKILL');
    await once(child, 'exit');
    await expect(alice.send('bob', 'Still there?')).rejects.toMatchObject({ code: 'peer-left' });
    expect(alice.users).toEqual([]);
  });

  test('a waiting message arrives after the server restarts empty', async () => {
    const first = await startCloudServer({ port: 0 });
    await using alice = createPeer({ url: first.url, name: 'alice', secret: 'open sesame' });
    await using bob = createPeer({ url: first.url, name: 'bob', secret: 'open sesame' });
    await Promise.all([next(alice, 'join'), next(bob, 'join'), alice.join(), bob.join()]);
    await first.close();
    const sent = alice.send('bob', 'Wazzup!');
    await using _second = await startCloudServer({ port: Number(new URL(first.url).port) });
    await sent;
    expect((await next(bob, 'message')).data).toBe('Wazzup!');
  });

  test('an absent server is named, and the same peer can join once it is there', async () => {
    const gone = await startCloudServer({ port: 0 });
    await gone.close();
    await using peer = createPeer({ url: gone.url, name: 'alice' });
    await expect(peer.join()).rejects.toMatchObject({
      code: 'unreachable',
      message: expect.stringContaining(gone.url),
    });
    await using _cloud = await startCloudServer({ port: Number(new URL(gone.url).port) });
    await peer.join();
    expect(peer.status.state).toBe('online');
  });

  test("a refusal shows the server's own words, as text", async ({ onTestFinished }) => {
    const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
    onTestFinished(() => server.close());
    server.on('connection', (socket) => {
      socket.send('Pick \u001b[2Janother name.');
      socket.close(4002);
    });
    await once(server, 'listening');
    const peer = createPeer({ url: `127.0.0.1:${server.address().port}`, name: 'alice' });
    await expect(peer.join()).rejects.toThrow(/refused us \(4002\).*Pick \ufffd\[2Janother name/);
  });

  test('a program exits by itself after close(), even with its socket stalled', async () => {
    await using cloud = await startCloudServer({ port: 0, faults: { stall: 1 } });
    const child = startProgram(`const peer = createPeer({ url: '${cloud.url}', name: 'bob' });
      await peer.join();
      await peer.close();`);
    expect(await once(child, 'exit')).toEqual([0, null]);
  });
});
