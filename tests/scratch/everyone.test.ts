import { expect, test } from 'vitest';
import { everyone } from '../../peer/scratch/kit/sprite/everyone/part.ts';
import { World } from '../sim/world.ts';
import { bareProject } from './bare-project.ts';
import { addBlocks, addNode, meet, NodePlayer, outcome, randomText, textsOf } from './players.ts';

const json = bareProject({ parts: [everyone] });
const addTeller = (world, name) => addBlocks(world, name, { json });
const textsFrom = (to, from) => to.received.filter((each) => each.from === from.id).map(({ text }) => text);

async function room(world, ...adders) {
  const players = [];
  for (const add of adders) players.push(await add(world, `player${'abcdefgh'[players.length]}`));
  await meet(world, players);
  return players;
}

test('under faults, all that is sent to everyone or to one arrives once and in order, whoever reads it', async () => {
  const world = new World({ faults: { loss: 0.15, repeat: 0.1, damage: 0.05, reorder: 0.1 } });
  const withoutThePart = (_, name) => addBlocks(world, name, { json: bareProject() });
  const players = await room(world, addTeller, addTeller, addNode, withoutThePart);
  const senders = players.slice(0, 3);
  const expected = senders.map(() => players.map(() => []));
  const statuses = [];
  for (let count = 0; count < 24; count++) {
    for (const [side, from] of senders.entries()) {
      const text = `${count} ${randomText(count % 12 === 5 ? 300 : count, world.random)}`;
      const others = players.filter((one) => one !== from);
      const to = count % 4 === 2 ? [others[count % 3]] : others;
      statuses.push(to === others ? from.tell(text) : from.send(to[0].id, text));
      for (const one of to) expected[side][players.indexOf(one)].push(text);
    }
    await world.run(300 * world.random());
  }
  for (const status of statuses) expect(await outcome(world, status)).toBe('delivered');
  await world.run(1000);
  expect(senders.map((from) => players.map((to) => textsFrom(to, from)))).toEqual(expected);
  expect([players[0].project.read('_pieces'), players[0].project.read('outbox id')]).toEqual([[], []]);
});

test('it is written once, by a project and for one', async () => {
  // With jitter, a project sometimes misses a frame.
  const world = new World({ faults: { jitterMs: 0 } });
  const players = await room(world, addTeller, addTeller, addTeller, addNode);
  const text = randomText(2048, world.random);
  for (const [from, { writes }] of [
    [players[0], players[0].project],
    [players[3], players[3].machine],
  ]) {
    const before = writes.length;
    expect(await outcome(world, from.tell(text))).toBe('delivered');
    // A copy for one reader takes 19.
    expect(writes.length - before).toBeLessThan(26);
  }
  await world.run(100);
  expect(players.map(textsOf)).toEqual([[text], [text, text], [text, text], [text]]);
});

test('a newcomer gets nothing from before, and someone away gets it all on return', async () => {
  const world = new World();
  const [alice, stays, sleeps] = await room(world, addTeller, addNode, addTeller);
  await outcome(world, alice.tell('one'));
  sleeps.project.isOnline = false;
  expect(await outcome(world, alice.tell('two'))).toBe('unknown: it may not have reached playerc');
  expect([textsOf(stays), alice.awayIds]).toEqual([['one', 'two'], [sleeps.id]]);
  const late = await addNode(world, 'late');
  await world.runUntil(() => alice.userIds.includes(late.id));
  alice.send(sleeps.id, 'for you');
  expect(await outcome(world, alice.tell('three'))).toBe('delivered');
  sleeps.project.connect();
  await world.runUntil(() => sleeps.received.length === 4, 20_000);
  expect([textsOf(sleeps), textsOf(late)]).toEqual([['one', 'two', 'for you', 'three'], ['three']]);
});

test('straight after joining, it waits for those who are here, and later sends wait for it', async () => {
  const world = new World();
  const others = await room(world, addNode, addNode);
  const alice = await addTeller(world, 'alice');
  const status = alice.tell('first');
  alice.send('playera', 'second');
  expect(await outcome(world, status)).toBe('delivered');
  await world.run(1000);
  expect(others.map(textsOf)).toEqual([['first', 'second'], ['first']]);
});

test('its status says why it was not sent', async () => {
  const world = new World();
  const alice = await addTeller(world, 'alice');
  expect(await outcome(world, alice.tell('Hello!'))).toBe('not sent: nobody else is here');
  expect(await outcome(world, alice.tell('é'))).toMatch(/^not sent: use only English/);
  alice.project.call('leave');
  await world.run(500);
  expect(await outcome(world, alice.tell('Hello!'))).toBe('not sent: join first');
});

test('a bot that does not listen is left out', async () => {
  const world = new World();
  const deaf = async () => new NodePlayer(world, (await world.joinAll(['deaf'], { listens: false }))[0]);
  const [alice, bob, bot] = await room(world, addTeller, addNode, deaf);
  expect(await outcome(world, alice.tell('Hello!'))).toBe('delivered');
  expect(await outcome(world, alice.send(bot.id, 'Hello!'))).toBe(
    'not sent: they do not listen for messages',
  );
  expect([textsOf(bob), textsOf(bot)]).toEqual([['Hello!'], []]);
});
