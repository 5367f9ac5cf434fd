import { describe, expect, test } from 'vitest';
import { sharedVariables } from '../../peer/games/index.ts';
import { MAX_TOTAL_BYTES, MAX_VALUE_BYTES, MAX_VARIABLES } from '../../protocol/variables/limits.ts';
import { randomBytes } from '../sim/random.ts';
import { names } from '../sim/world.ts';
import { contentsOf, SharingRoom } from './support/variable-trials.ts';

const ROOMS = [
  ['lanes', {}],
  ['classic', { link: 'classic' }],
  ['a private room', { secret: 'open sesame' }],
  ['turbowarp', { profile: 'turbowarp' }],
];

const codeOf = (promise) =>
  promise.then(
    () => 'resolved',
    ({ code }) => code,
  );

describe.each(ROOMS)('on %s', (_, options) => {
  test('text, JSON and long values reach everyone and a latecomer, at 20% loss', async () => {
    const room = await SharingRoom.of(3, { ...options, faults: { loss: 0.2 } });
    const [ada, bob] = room.players;
    const values = [
      ['__proto__', JSON.parse('{"__proto__":{"x":1}}')],
      ['constructor', '7'],
      ['é'.repeat(50), 7],
      ['empty', ''],
      ['nothing', null],
      ['half a pair', '\ud800'],
      ['long', Buffer.from(randomBytes(900, room.world.random)).toString('base64')],
    ];
    await room.all(values.map(([name, value], at) => [ada, bob][at % 2].shared.set(name, value)));
    await room.agree();
    await room.join('late');
    for (const { shared } of room.players)
      expect(values.map(([name]) => [name, shared.get(name)])).toEqual(values);
    expect(ada.shared.get('toString')).toBeUndefined();
  });
});

test('a long value is compressed, for the room and for a latecomer', async () => {
  const room = await SharingRoom.of(2);
  const level = Array.from({ length: 400 }, (_, at) => ({ tile: 'grass', x: at % 20, y: at % 7 }));
  await room.all([room.players[0].shared.set('level', level)], 3000);
  const { shared } = room.add('late');
  await room.all([shared.ready], 4000);
  expect(shared.get('level')).toEqual(level);
});

test('long values that are set at once are written once, and start no repairs', async () => {
  const [count, byteCount] = [17, 750];
  const room = await SharingRoom.of(3, { isLong: true });
  await room.world.run(3000);
  const [ada] = room.players;
  const value = () => Buffer.from(randomBytes(byteCount, room.world.random)).toString('base64');
  const writes = () => room.players.reduce((sum, { peer }) => sum + peer.stats.writes, 0);
  const before = writes();
  await room.all(Array.from({ length: count }, (_, at) => ada.shared.set(`tile ${at}`, value())));
  await room.agree();
  // A piece holds about 80 bytes.
  expect(writes() - before).toBeLessThan((1.4 * count * byteCount) / 80);
});

test('a change shows at once to its writer, and each hears once who made it', async () => {
  const room = await SharingRoom.of(3);
  const [ada, bob] = room.players;
  const door = { isOpen: true };
  const set = ada.shared.set('door', door);
  door.isOpen = false;
  ada.shared.get('door').isOpen = false;
  expect(ada.shared.get('door')).toEqual({ isOpen: true });
  await room.all([set]);
  await room.all([bob.shared.set('door', { isOpen: true }), bob.shared.delete('never set')]);
  await room.all([bob.shared.delete('door')]);
  await room.world.run(5000);
  for (const { changes } of room.players) {
    expect(changes).toEqual([
      { name: 'door', value: { isOpen: true }, by: { id: ada.peer.id, name: 'peer1' } },
      { name: 'door', value: undefined, by: { id: bob.peer.id, name: 'peer2' } },
    ]);
  }
  expect(sharedVariables(ada.peer)).toBe(ada.shared);
});

test('a set that has resolved outlives its writer, though only one other heard it', async () => {
  const room = await SharingRoom.of(5);
  const [ada, ...others] = room.players;
  for (const { machine } of others.slice(1)) machine.cut('in');
  await room.all([ada.shared.set('door', 'open')]);
  ada.machine.kill();
  room.world.heal();
  await room.agree();
  expect(others.map(({ shared }) => shared.get('door'))).toEqual(Array(4).fill('open'));
});

test('a set waits while its peer is offline, and rejects if it closes', async () => {
  const room = await SharingRoom.of(3);
  const [ada, bob, cy] = room.players;
  for (const { peer } of [ada, bob]) room.world.disconnect(peer);
  const outcomes = [];
  for (const { shared, peer } of [ada, bob])
    codeOf(shared.set(peer.name, 1)).then((code) => outcomes.push(code));
  await room.world.run(90_000);
  expect(outcomes).toEqual([]);
  await room.all([bob.peer.close()]);
  room.world.heal();
  await room.world.runUntil(() => outcomes.length === 2);
  expect([outcomes, cy.shared.names()]).toEqual([['closed', 'resolved'], ['peer1']]);
  expect(await codeOf(bob.shared.set('late', 1))).toBe('closed');
});

test('close() lets a set that nobody awaited get out', async () => {
  const room = await SharingRoom.of(2);
  const [ada, bob] = room.players;
  ada.shared.set('last words', 'bye');
  await room.all([ada.peer.close()]);
  expect(bob.shared.get('last words')).toBe('bye');
});

test('the last peer to hold the variables hands them over before it closes', async () => {
  const room = await SharingRoom.of(1);
  const [ada] = room.players;
  await room.fill(ada, 200);
  const { shared, peer } = room.add('late');
  await room.world.settle(peer.join());
  await room.world.run(300);
  await room.all([ada.peer.close(), shared.ready]);
  expect(shared.names()).toHaveLength(200);
});

test('changes made before ready beat what the room has', async () => {
  const room = await SharingRoom.of(1);
  const [ada] = room.players;
  for (const value of [1, 2, 3])
    await room.all([ada.shared.set('door', value), ada.shared.set('key', value)]);
  const { shared, changes } = room.add('late');
  await room.all([shared.set('door', 'mine'), shared.delete('key'), shared.delete('never set')]);
  expect(contentsOf(ada.shared)).toBe('[["door","mine"]]');
  expect(changes.map(({ value }) => value)).toEqual(['mine']);
});

test('both halves of a split room go on, and a deletion wins over an older copy', async () => {
  const room = await SharingRoom.of(4);
  const [ada, bob, cy, dee] = room.players;
  await room.all([ada.shared.set('coin', 1)]);
  await room.agree();
  room.world.split([cy.peer, dee.peer]);
  await room.all([ada.shared.delete('coin'), ada.shared.set('both', 'a'), cy.shared.set('both', 'c')]);
  await room.all([cy.shared.set('theirs', 1)]);
  // Nobody who saw the deletion is there when the halves meet.
  const [late] = await room.join('late');
  await room.all([ada.peer.close(), bob.peer.close()]);
  await room.world.run(100_000);
  room.world.heal();
  await room.agree();
  expect(late.shared.names().sort()).toEqual(['both', 'theirs']);
  expect(late.changes.map(({ name }) => name)).not.toContain('coin');
});

describe('ready', () => {
  test('does not wait for peers who do not share, even frozen ones', async () => {
    const room = new SharingRoom();
    const [frozen] = await room.world.joinAll(names(3));
    const { peer, shared } = room.add('ada');
    await room.world.runUntil(() => peer.users.length === 3);
    frozen.pause(60_000);
    expect(await room.world.runUntil(() => shared.isReady)).toBeLessThan(2000);
    await room.all([shared.set('door', 1), shared.claim('coin', 1)], 100);
  });

  test('waits for a sharer who took up variables after pairing, though it is frozen', async () => {
    const { world } = new SharingRoom();
    const [ada, bob] = await world.joinAll(['ada', 'bob']);
    await world.settle(sharedVariables(ada.peer).set('door', 'open'));
    ada.pause(4000);
    await world.settle(sharedVariables(bob.peer).ready);
    expect(sharedVariables(bob.peer).get('door')).toBe('open');
  });

  test('goes to another source when one dies part way, and ends when the last does', async () => {
    const room = await SharingRoom.of(2);
    const [ada, bob] = room.players;
    await room.fill(ada, 400);
    const first = room.add('first');
    await room.world.runUntil(() => first.changes.length > 0);
    ada.machine.kill();
    await room.all([first.shared.ready]);
    expect(first.shared.names()).toHaveLength(400);
    await room.all([first.peer.close()]);
    const late = [room.add('second'), room.add('third')];
    await room.world.runUntil(() => late.every(({ peer }) => peer.users.length >= 2));
    bob.machine.kill();
    await room.all(late.map(({ shared }) => shared.ready));
    await room.agree();
  });

  test('comes while everyone keeps changing variables, and all that changing starts no repairs', async () => {
    const room = await SharingRoom.of(6, { isLong: true });
    const { world } = room;
    await room.fill(room.players[0], 100);
    await world.run(3000);
    let settled = 0;
    for (const { shared, peer } of room.players) {
      const step = () => {
        for (const axis of 'xy') shared.set(`${peer.name} ${axis}`, world.nowMs | 0).then(() => settled++);
        peer.clock.after(50, step);
      };
      step();
    }
    await world.run(3000);
    const asks = [];
    room.players[0].peer.on('variable', ({ value }) => /^1\d{5}8\d{3}25/.test(value) && asks.push(value));
    await world.run(5000);
    expect(asks).toEqual([]);
    expect(settled).toBeGreaterThan(0.9 * 6 * 2 * 20 * 8);
    const { shared } = room.add('late');
    await room.all([shared.ready], 8000);
    expect(shared.names()).toHaveLength(112);
  });
});

test('a quiet room costs few writes', async () => {
  const room = await SharingRoom.of(4);
  await room.fill(room.players[0], 3);
  await room.world.run(120_000);
  const writes = () => room.players.reduce((sum, { peer }) => sum + peer.stats.writes, 0);
  const before = writes();
  await room.world.run(300_000);
  // Heartbeats alone come to 100, and roll calls to about 10.
  expect(writes() - before).toBeLessThan(125);
});

describe('limits', () => {
  test('bad names and values are refused, and change nothing', async () => {
    const [{ shared }] = (await SharingRoom.of(1)).players;
    for (const name of ['', 5, undefined, 'é'.repeat(51), '\ud800'])
      expect(await codeOf(shared.set(name, 1))).toBe('bad-option');
    for (const value of [undefined, NaN, new Uint8Array(1), { at: new Date() }, () => {}])
      expect(await codeOf(shared.set('x', value))).toBe('bad-data');
    expect(await codeOf(shared.set('x', 'x'.repeat(MAX_VALUE_BYTES + 1)))).toBe('too-large');
    expect(await codeOf(shared.claim('x', 'x'.repeat(1025)))).toBe('too-large');
    expect(shared.names()).toEqual([]);
  });

  test.each([
    ['variables', MAX_VARIABLES, ''],
    ['bytes', MAX_TOTAL_BYTES / MAX_VALUE_BYTES, 'x'.repeat(MAX_VALUE_BYTES - 5)],
  ])('past the most %s, a new one is refused until another is deleted', async (_, count, value) => {
    const room = await SharingRoom.of(1, { isLong: true });
    const [{ shared }] = room.players;
    for (let at = 0; at < count; at++) shared.set(String(10_000 + at), value);
    expect(await codeOf(shared.set('extra', value))).toBe('too-large');
    expect(await codeOf(shared.claim('extra', ''))).toBe('too-large');
    await room.all([shared.set('10000', value), shared.delete('10001'), shared.set('extra', value)]);
  });
});
