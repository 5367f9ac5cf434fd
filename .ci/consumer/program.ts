import assert from 'node:assert/strict';
import { CloudpostError, createPeer, type Data } from 'cloudpost';
import { sharedClock } from 'cloudpost/games';
import { startCloudServer } from 'cloudpost/server';
import { simulate } from 'cloudpost/testing';

const cloud = await startCloudServer({ port: 0 });
const alice = createPeer({ url: cloud.url, name: 'alice' });
const bob = createPeer({ url: cloud.url, name: 'bob' });
const arrived = new Promise<Data>((resolve) => bob.on('message', ({ data }) => resolve(data)));
await Promise.all([alice.join(), bob.join()]);

await alice.send('bob', 'Wazzup!');
assert.equal(await arrived, 'Wazzup!');
await sharedClock(alice).ready;
assert.equal(sharedClock(alice).reference?.name, 'alice');

const world = simulate({ seed: 7, faults: { loss: 0.2 } });
const ada = world.createPeer({ name: 'ada' });
await world.settle(ada.join());
await world.settle(sharedClock(ada).ready);
await world.run(600_000);
assert.ok(sharedClock(ada).now() >= 599_000);

// Each error shows that an import has real types, and is not `any`.
// @ts-expect-error
assert.throws(() => createPeer({ name: 7 }), CloudpostError);
// @ts-expect-error
assert.equal(sharedClock(alice).later, undefined);
// @ts-expect-error
assert.equal(cloud.later, undefined);
// @ts-expect-error
assert.throws(() => world.kill('ada'), CloudpostError);

await Promise.all([alice.close(), bob.close()]);
await cloud.close();
