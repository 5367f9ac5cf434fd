import { expect, test } from 'vitest';
import { World } from '../sim/world.ts';
import { ADD, extraDelaysMs, meet, mixedRoom, outcome, randomText, textsOf } from './players.ts';

const PRINTABLE = String.fromCharCode(...Array.from({ length: 95 }, (_, code) => 32 + code));

async function exchange(world, pair, texts) {
  const statuses = pair.flatMap((from, side) =>
    texts[side].map((text) => from.send(pair[1 - side].id, text)),
  );
  const isDone = () => pair.every((to, side) => to.received.length >= texts[1 - side].length);
  await world.runUntil(isDone, 300_000);
  for (const status of statuses) expect(await outcome(world, status)).toBe('delivered');
  await world.run(2000);
  expect(pair.map(textsOf)).toEqual(texts.toReversed());
}

test.each([
  ['blocks', { loss: 0.2 }],
  ['Node', { loss: 0.2 }],
  ['Node', { loss: 0.1, repeat: 0.2, damage: 0.1, reorder: 0.2 }],
])(
  'blocks and %s, both ways at %o: 200 messages and a long one, once and in order',
  async (other, faults) => {
    const world = new World({ faults });
    const pair = [await ADD.blocks(world, 'alice'), await ADD[other](world, 'bob')];
    await meet(world, pair);
    const texts = pair.map(() =>
      Array.from({ length: 200 }, (_, n) => `${n} ${randomText(n % 12, world.random)}`),
    );
    for (const some of texts) some.splice(100, 0, randomText(2000, world.random));
    await exchange(world, pair, texts);
    expect(pair[0].project.throttle.dropped).toBe(0);
  },
);

test('text that Scratch would mistake arrives exactly', async () => {
  const world = new World();
  const { everyone } = await mixedRoom(world, 1, 1);
  const texts = [PRINTABLE, '', ' ', '007', '1e3', 'aA', 'Aa', 'Aa', '\\b', 'next costume', 'x'.repeat(2048)];
  await exchange(world, everyone, [texts, texts]);
});

test('what blocks cannot hold fails at the sender, at once', async () => {
  const world = new World();
  const { projects, nodes } = await mixedRoom(world, 1, 1);
  // The Kelvin sign is a "k" to Scratch's comparisons.
  const statuses = ['é', 'a\nb', '\t', '🙂', '\u212a', 'x'.repeat(2049)].map((text) =>
    projects[0].send('node0', text),
  );
  const refusals = ['é', { x: 1 }, new Uint8Array(1), 'x'.repeat(2049)].map((data) =>
    nodes[0].send('blocks0', data),
  );
  await world.run(40);
  expect(statuses.map((status) => status())).toEqual([
    ...Array(5).fill('not sent: use only English letters, digits, spaces and punctuation'),
    'not sent: it has more than 2048 letters',
  ]);
  for (const status of refusals) expect(status()).toMatch(/^not-sent/);
  await world.run(2000);
  expect([...projects[0].received, ...nodes[0].received]).toEqual([]);
});

test('a name is found as people type it, even straight after joining; a wrong one is explained', async () => {
  const world = new World();
  const bob = await ADD.Node(world, 'Bob');
  await ADD.Node(world, '007');
  const alice = await ADD.blocks(world, 'alice');
  const statuses = [' @bOB ', '7.0', ''].map((name) => alice.send(name, 'Hello!'));
  await outcome(world, statuses[1]);
  expect(statuses.map((status) => status())).toEqual([
    'delivered',
    'not sent: nobody else here is called 7.0',
    'not sent: it does not say who it is for',
  ]);
  expect(textsOf(bob)).toEqual(['Hello!']);
});

test('a send to a shared name is not delivered after a later one when a namesake leaves', async () => {
  const world = new World();
  const [stays, goes] = [await ADD.Node(world, 'twin'), await ADD.Node(world, 'twin')];
  const alice = await ADD.blocks(world, 'alice');
  await meet(world, [stays, goes, alice]);
  const first = alice.send('twin', 'first');
  await outcome(world, alice.send(stays.id, 'second'));
  await world.settle(goes.machine.peer.close());
  const status = await outcome(world, first);
  expect([textsOf(stays), status]).toEqual([['second'], expect.stringMatching(/^not sent: several users/)]);
});

test('when send numbers start again, an old send does not mark a new one as delivered', async () => {
  const world = new World();
  const { projects, nodes } = await mixedRoom(world, 1, 1);
  projects[0].send('node0', 'old');
  projects[0].project.variable('send number').value = 10_000;
  const status = projects[0].send('node0', 'é');
  await world.runUntil(() => nodes[0].received.length > 0);
  await world.run(500);
  expect([projects[0].project.read('outbox number'), status()]).toEqual([
    [],
    expect.stringMatching(/^not sent/),
  ]);
});

test('a thousand sends may wait, and the next is refused', async () => {
  const world = new World();
  const { projects } = await mixedRoom(world, 1, 1);
  const statuses = Array.from({ length: 1001 }, () => projects[0].send('node0', ''));
  expect(await outcome(world, statuses[1000], 40)).toBe('not sent: too many messages are waiting');
  expect(await outcome(world, statuses[999])).toBe('delivered');
});

test('a full inbox holds the sender back, and loses nothing', async () => {
  const world = new World();
  const { projects, nodes } = await mixedRoom(world, 1, 1);
  const { project } = projects[0];
  project.variable('_delivering').value = 'yes';
  const texts = Array.from({ length: 300 }, (_, n) => String(n));
  const last = texts.map((text) => nodes[0].send('blocks0', text)).at(-1);
  await world.run(8000);
  expect(project.read('inbox').length).toBeLessThan(260);
  expect(last()).toBe('waiting');
  project.variable('_delivering').value = 'no';
  await world.runUntil(() => projects[0].received.length === 300, 60_000);
  expect(textsOf(projects[0])).toEqual(texts);
});

test('a message that its sender aborts is dropped, and the next arrives', async () => {
  const world = new World();
  const { projects, nodes } = await mixedRoom(world, 1, 1);
  const aborted = nodes[0].machine.peer.send('blocks0', 'x'.repeat(2000), { timeoutMs: 600 });
  await expect(world.settle(aborted)).rejects.toMatchObject({ delivery: 'not-sent' });
  await outcome(world, nodes[0].send('blocks0', 'Hello!'));
  expect(textsOf(projects[0])).toEqual(['Hello!']);
});

test("a lone message takes at most 100 ms more than the link's delay", async () => {
  const world = new World();
  const [from, to] = (await mixedRoom(world, 2, 0)).projects;
  expect((await extraDelaysMs(world, from, to, 21))[10]).toBeLessThanOrEqual(100);
});

test('a high score set while the sprite is busy is not lost, unlike one set directly', async () => {
  const world = new World();
  const [alice, bob] = (await mixedRoom(world, 2, 0)).projects;
  const { project } = alice;
  const flood = () => {
    for (let count = 0; count < 2; count++) bob.send(alice.id, randomText(2000, world.random));
    return alice.send(bob.id, randomText(2000, world.random));
  };
  const scoresSeen = async (set) => {
    let seen = 0;
    const status = flood();
    for (let score = 1; score <= 10; score++) {
      await world.run(100 * world.random());
      project.call(set, 1, score);
      project.call(set, 2, -score);
      await world.run(500);
      if (bob.project.read('☁ high score') === `${score}` && bob.project.read('☁ spare') === `${-score}`)
        seen++;
    }
    expect(await outcome(world, status)).toBe('delivered');
    return seen;
  };
  expect(await scoresSeen('set my cloud variable %s to %s')).toBe(10);
  expect(project.throttle.dropped).toBe(0);
  expect(await scoresSeen('really set my cloud variable %s to %s')).toBeLessThan(10);
});

test('a variable that is set in every frame does not hold messages up, and survives "stop all"', async () => {
  const world = new World();
  const [alice, bob] = (await mixedRoom(world, 2, 0)).projects;
  const status = alice.send(bob.id, 'Hello!');
  for (let score = 1; score <= 30; score++) {
    await world.run(33);
    alice.project.call('set my cloud variable %s to %s', 1, score);
  }
  expect(status()).toBe('delivered');
  alice.project.stopSign();
  await world.runUntil(() => bob.project.read('☁ high score') === '30', 2000);
});
