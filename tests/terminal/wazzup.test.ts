import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PeerScreen } from '../../peer/terminal/ui/peer-screen.tsx';
import { Redraws } from '../../peer/terminal/ui/screen.ts';
import { WazzupTab } from '../../peer/terminal/wazzup/wazzup-tab.tsx';
import { movingRoom } from '../sim/crowds.ts';
import { World } from '../sim/world.ts';
import { tempFolder } from './temp-folder.ts';
import { DOWN, ENTER, openTab, pass, RIGHT } from './terminal.tsx';

async function room(link, others = ['bob'], options = {}) {
  const world = new World({ seed: 1, link });
  const nodes = await world.joinAll(others);
  const inboxes = nodes.map(({ peer }) => {
    const inbox = [];
    peer.on('message', ({ data }) => inbox.push(data));
    return inbox;
  });
  const alice = await openTab(world, 'alice', (context) => new WazzupTab(context), options);
  await alice.shows(`Here (${others.length})`);
  return { world, nodes, inboxes, alice };
}

test('a Wazzup on the classic link shows the lock, the six variables and each stage', async () => {
  const { alice, inboxes } = await room('classic');
  await alice.press(ENTER);
  await alice.shows(/bob +Wazzup! +… waiting for the lock/, { stepMs: 80 });
  await alice.shows(/☁ sender and timestamp +● you +\d+/, { stepMs: 80 });
  await alice.shows(/bob +Wazzup! +✓ confirmed in/);
  for (const name of ['message', 'message type', 'message seqno', 'recipient', 'ack']) {
    expect(alice.text()).toMatch(new RegExp(`☁ ${name} +\\d`));
  }
  expect(inboxes).toEqual([['Wazzup!']]);
  alice.expectToFit('bob', 'confirmed', 'Say');
});

test('the arrows pick a user and a phrase, and the lanes show who holds them', async () => {
  const { alice, inboxes } = await room('lanes', ['bob', 'carol']);
  await alice.press(DOWN, RIGHT, RIGHT, ENTER);
  await alice.shows(/☁ lane \d +● you +\d+/, { stepMs: 80 });
  await alice.shows('✓ confirmed');
  expect(inboxes).toEqual([[], ['Hello!']]);
  alice.expectToFit('carol', 'confirmed');
});

test('in a crowd the panel shows our own lane, and counts the others', async () => {
  const world = new World({ profile: 'turbowarp' });
  await movingRoom(world, 9);
  const alice = await openTab(world, 'alice', (context) => new WazzupTab(context));
  await alice.shows('Here (9)');
  await alice.press(ENTER);
  await alice.shows(/☁ lane (9|\d\d) +● you/, { stepMs: 80 });
  expect(alice.text()).toMatch(/\d+ of \d\d lanes in use/);
  alice.expectToFit('lanes in use');
});

test('a pasted name picks its exact owner, whatever its case or decoration', async () => {
  const { alice, inboxes } = await room('lanes', ['bobby', 'bob']);
  await alice.press('@Bob \r');
  await alice.shows('✓ confirmed');
  expect(inboxes).toEqual([[], ['Wazzup!']]);
});

test('users who share a name can be told apart', async () => {
  const { alice, nodes } = await room('lanes', ['bob', 'Bob']);
  for (const { peer } of nodes) expect(alice.text()).toContain(`${peer.name}#${peer.id.slice(-4)}`);
});

test('a send to a dead peer shows its retries, its failure and the removal', async () => {
  const { alice, nodes } = await room('lanes');
  nodes[0].kill();
  await alice.press(ENTER);
  await alice.shows('↻ retrying');
  await alice.shows(/✗ failed\n.*bob/, { stepMs: 5000, limitMs: 90_000 });
  expect(alice.text()).toContain('bob did not come back');
  expect(alice.text()).toContain('Here (0)');
});

test('only fixed phrases are shown and confirmed', async () => {
  const { world, alice, nodes } = await room('lanes');
  const outcomes = [];
  for (const data of ['\x1b[2Jrude words', { rude: 'words' }, new Uint8Array([27]), 'Good game!\n']) {
    const sending = nodes[0].peer.send('alice', data).then(
      () => 'confirmed',
      () => 'failed',
    );
    await pass(async () => outcomes.push(await world.settle(sending)));
  }
  expect(outcomes).toEqual(['failed', 'failed', 'failed', 'confirmed']);
  await alice.shows(/← bob +Good game!/);
  expect(alice.text().match(/not a fixed phrase/g)).toHaveLength(3);
  expect(alice.text()).not.toContain('rude');
  expect(alice.text()).not.toContain('\x1b');
});

test('a message is not confirmed before its tab is open, or after it has closed', async () => {
  const world = new World();
  const [bob] = await world.joinAll(['bob']);
  const screen = new PeerScreen(world.add('alice').peer, new Redraws());
  const send = (data) => expect(bob.peer.send('alice', data, { timeoutMs: 9000 })).rejects.toThrow();
  await world.settle(Promise.all([screen.join(), send('Hello!')]));
  const carol = await openTab(world, 'carol', (context) => new WazzupTab(context));
  await carol.screen.close();
  await pass(() =>
    expect(world.settle(bob.peer.send('carol', 'Hello!', { timeoutMs: 9000 }))).rejects.toThrow(),
  );
});

test('Ctrl-S saves the debug log, or says why it cannot', async () => {
  const options = { logPath: join(tempFolder(), 'debug.log') };
  const { alice } = await room('classic', ['bob'], options);
  await alice.press('\x13');
  expect(alice.text()).toContain('Saved the debug log');
  expect(readFileSync(options.logPath, 'utf8')).toMatch(/wrote +☁ .* = \d[\s\S]*roster +bob/);

  options.logPath = join(options.logPath, 'inside-a-file.log');
  await alice.press('\x13');
  expect(alice.text()).toMatch(/Cannot write[\s\S]*directory/);
});

test('a window that is too small says so, and Ctrl-C still quits', async () => {
  const { alice } = await room('lanes');
  alice.resize(30, 8);
  expect(alice.text()).toContain('Make this window');
  await alice.press('\x03');
  expect(alice.quit).toHaveBeenCalledOnce();
});
