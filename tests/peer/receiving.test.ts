import { describe, expect, test } from 'vitest';
import { MAX_HELD_MESSAGES } from '../../protocol/limits.ts';
import { LINKS, World } from '../sim/world.ts';

/** A promise's state, as it is now. */
function watch(promise) {
  const seen = { state: 'waiting' };
  promise.then(
    () => (seen.state = 'confirmed'),
    (error) => (seen.state = error.code),
  );
  return seen;
}

describe.each(LINKS)('receive() on %s', (link) => {
  async function room() {
    const world = new World({ link });
    const [alice, bob, carol] = (await world.joinAll(['alice', 'bob', 'carol'])).map(({ peer }) => peer);
    return { world, alice, bob, carol };
  }

  test('takes one message at a time, and confirms it only when the handler has finished', async () => {
    const { world, alice, bob } = await room();
    const [taken, finishers] = [[], []];
    bob.receive(({ data }) => new Promise((resolve) => taken.push(data) && finishers.push(resolve)));
    const sends = [];
    for (const data of ['one', 'two']) {
      sends.push(watch(alice.send('bob', data)));
      await world.run(5000);
    }
    expect([taken, sends]).toEqual([['one'], [{ state: 'waiting' }, { state: 'waiting' }]]);
    finishers[0]();
    await world.run(1000);
    expect([taken, sends]).toEqual([
      ['one', 'two'],
      [{ state: 'confirmed' }, { state: 'waiting' }],
    ]);
    await world.settle(bob.close());
    await world.run(1000);
    expect(sends[1].state).toBe('peer-left');
  });

  test('fails the send if the handler throws, and goes on to the next', async () => {
    const { world, alice, bob } = await room();
    const taken = [];
    bob.receive(({ data }) => {
      if (data === 'bad') throw new Error('no');
      taken.push(data);
    });
    await expect(world.settle(alice.send('bob', 'bad'), 5000)).rejects.toMatchObject({ code: 'interrupted' });
    await world.settle(alice.send('bob', 'good'), 10_000);
    expect(taken).toEqual(['good']);
  });

  test('loses no later message if the handler throws on one that came, and was confirmed, before it', async () => {
    const { world, alice, bob } = await room();
    await world.settle(alice.send('bob', 'early'));
    const taken = [];
    let fail = (_error) => {};
    bob.receive(({ data }) =>
      data === 'early' ? new Promise((_, reject) => (fail = reject)) : taken.push(data),
    );
    const sent = watch(alice.send('bob', 'later'));
    await world.run(5000);
    fail(new Error('no'));
    await world.run(5000);
    expect([sent.state, taken]).toEqual(['confirmed', ['later']]);
  });

  test('confirms nothing once it is removed, until something takes the message', async () => {
    const { world, alice, bob } = await room();
    bob.receive(() => {})();
    const sent = watch(alice.send('bob', 'Wazzup!'));
    await world.run(5000);
    expect(sent.state).toBe('waiting');
    const taken = [];
    bob.on('message', ({ data }) => taken.push(data));
    await world.run(2000);
    expect([sent.state, taken]).toEqual(['confirmed', ['Wazzup!']]);
  });

  test('a peer that does not listen is sent no message, but answers requests', async () => {
    const { world, alice } = await room();
    const [{ peer }] = await world.joinAll(['deaf'], { listens: false });
    peer.handle('ping', () => 'pong');
    await expect(world.settle(alice.send('deaf', 'Wazzup!'))).rejects.toMatchObject({
      code: 'unsupported',
      delivery: 'not-sent',
    });
    expect(await world.settle(alice.request('deaf', 'ping'))).toBe('pong');
  });
});

describe("one sender's backlog", () => {
  async function flooded() {
    const world = new World();
    const [bot, flooder, other] = (await world.joinAll(['bot', 'flooder', 'other'])).map(({ peer }) => peer);
    for (const peer of [bot, flooder, other]) peer.handle('ping', () => 'pong');
    const flood = (send) => world.settle(Promise.all(Array.from({ length: MAX_HELD_MESSAGES }, send)));
    return { world, bot, flooder, other, flood };
  }

  test('blocks neither requests nor other senders after it has left, and is not lost', async () => {
    const { world, bot, flooder, other, flood } = await flooded();
    await flood(() => flooder.send('bot', 'Wazzup!'));
    await world.settle(flooder.close());
    const asked = [bot.request('other', 'ping'), other.request('bot', 'ping'), other.send('bot', 'last')];
    expect(await world.settle(Promise.all(asked), 2000)).toEqual(['pong', 'pong', undefined]);
    const inbox = [];
    bot.on('message', ({ data }) => inbox.push(data));
    await world.run(1);
    expect([inbox.length, inbox.at(-1)]).toEqual([MAX_HELD_MESSAGES + 1, 'last']);
  });

  test("does not block that sender's own requests and answers", async () => {
    const { world, bot, flooder, flood } = await flooded();
    await flood(() => flooder.send('bot', 'Wazzup!'));
    const extra = watch(flooder.send('bot', 'one too many'));
    await world.run(1000);
    const asked = [bot.request('flooder', 'ping'), flooder.request('bot', 'ping')];
    expect(await world.settle(Promise.all(asked), 2000)).toEqual(['pong', 'pong']);
    expect(extra.state).toBe('waiting');
  });

  test('of handlers that never return blocks nobody else', async () => {
    const { world, bot, flooder, other, flood } = await flooded();
    bot.handle('hang', () => new Promise(() => {}));
    await flood(() => flooder.notify('bot', 'hang'));
    const extra = watch(flooder.notify('bot', 'hang'));
    expect(await world.settle(other.request('bot', 'ping'), 2000)).toBe('pong');
    await world.run(2000);
    expect(extra.state).toBe('waiting');
  });
});
