import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { recover } from '../../protocol/broadcast/parity.ts';
import { openWrapping } from '../../protocol/wire/frame.ts';
import { encodeRecord } from '../../protocol/wire/records.ts';
import { HostilePeer } from '../chaos/hostile-peer.ts';
import { randomBytes } from '../sim/random.ts';
import { pair } from '../sim/workloads.ts';
import { LINKS, World } from '../sim/world.ts';
import { watch } from '../watch/watching.ts';
import { recordsOf } from './room.ts';

const page = readFileSync(new URL('../../docs/protocol-broadcast.md', import.meta.url), 'utf8');
const vectors = JSON.parse(/```json\n(.*?)```/s.exec(page)[1]);

test.each(vectors.frames)('$about', ({ from, count, records, value }) => {
  expect(openWrapping.wrap(`${from}${count}${records.map(encodeRecord).join('')}`)).toBe(value);
  expect(openWrapping.unwrap(value)).toEqual({ from, count, records });
});

test('parity gives back whichever one piece is missing, and nothing if two are', () => {
  const [record] = vectors.frames.at(-1).records;
  const pieces = vectors.summed.map((digits, at) => ({
    type: 'piece',
    run: record.run,
    index: record.indexes[at],
    starts: false,
    digits,
  }));
  for (const piece of pieces)
    expect(
      recover(
        record,
        pieces.filter((other) => other !== piece),
      ),
    ).toEqual(piece);
  expect([recover(record, pieces.slice(2)), recover(record, pieces)]).toEqual([undefined, undefined]);
});

test('the smallest correct writer is read once, and answered each time it asks', async () => {
  const { world, bob, inbox } = await pair();
  const writer = new HostilePeer(world, bob, 1000);
  await writer.pair();
  const [places, piece] = vectors.frames[0].records;
  for (const count of [1, 2]) {
    bob.writes.length = 0;
    writer.write({ ...places, entries: [{ to: writer.victimAlias, seqno: writer.seqno }] }, piece);
    await world.run(1000);
    expect(recordsOf(bob, 'receipts')[0]?.entries, `copy ${count}`).toEqual([
      { to: 1000, seqno: writer.seqno + 1 },
    ]);
  }
  expect(inbox).toEqual(['Wazzup!']);
});

test.each(LINKS)(
  'a watcher tells of a broadcast once, and still follows each stream, on %s',
  async (link) => {
    const world = new World({ link });
    const { field, sightings } = watch(world);
    await world.run(1500);
    const [{ peer }] = await world.joinAll(['alice', 'bob', 'carol', 'dave']);
    const bytes = randomBytes(600, world.random);
    const alike = (round) => ({ round, comment: 'a message much like the one before it' });
    for (const to of ['bob', 'dave']) await world.settle(peer.send(to, alike(1)));
    await world.settle(peer.broadcast(bytes));
    for (const to of ['bob', 'dave']) await world.settle(peer.send(to, alike(2)));
    await world.run(2000);
    expect(field('message', 'data')).toEqual([
      alike(1),
      alike(1),
      Buffer.from(bytes).toString('base64'),
      alike(2),
      alike(2),
    ]);
    expect(field('message', 'text')[2]).toMatch(/^alice sends \w+ and others 600 bytes$/);
    expect(
      field('places', 'audience')[0]
        .map(({ name }) => name)
        .sort(),
    ).toEqual(['bob', 'carol', 'dave']);
    expect(field('receipts', 'text')).toContain('carol acknowledges pieces from alice');
    expect(field('undecoded', 'text')).toEqual([]);
    expect(JSON.parse(JSON.stringify(sightings))).toStrictEqual(sightings);
  },
);
