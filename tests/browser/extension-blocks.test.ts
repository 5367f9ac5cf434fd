import { expect, test, vi } from 'vitest';
import { DEFAULTS } from '../../peer/scratch/extension/blocks.ts';
import { randomBytes } from '../sim/random.ts';
import { World } from '../sim/world.ts';
import { joinProject, load } from './stand-in.ts';

test('a secret that was left as the block came is refused', async () => {
  const { run } = load();
  run('setOption', { OPTION: 'secret' });
  await run('join');
  expect(run('problem')).toContain('The secret is empty');
});

test.each([DEFAULTS.ROOM, ' '])(
  'on a real service, the room %j is refused before connecting',
  async (ROOM) => {
    const { run, canFetch } = load();
    run('setOption', { OPTION: 'server', VALUE: 'clouddata.turbowarp.org' });
    await run('join', { ROOM });
    expect(run('problem')).toContain('room of your own');
    expect(canFetch).not.toHaveBeenCalled();
    await run('join', { ROOM: '10175296' });
    expect(canFetch).toHaveBeenCalledOnce();
  },
);

test('"send to everyone" is written once, and is confirmed only if everyone has it', async () => {
  const world = new World();
  const { player, run, lastSend } = await joinProject(world, 'alice');
  const sendToAll = async () => {
    run('sendToAll', { MESSAGE: Buffer.from(randomBytes(900, world.random)).toString('base64') });
    await world.runUntil(() => run('sendsWaiting') === 0);
    return lastSend();
  };
  expect(await sendToAll()).toEqual(['failed', 'Nobody else is in the room.']);
  const [bob] = await world.joinAll(['bob', 'carol', 'dave']);
  const countWrites = () => player.session.peer.stats.writes;
  const writesBefore = countWrites();
  expect(await sendToAll()).toEqual(['confirmed', '']);
  expect(countWrites() - writesBefore).toBeLessThan(20);
  bob.kill();
  expect(await sendToAll()).toEqual(['failed', expect.stringContaining('bob dropped off the list')]);
  await world.settle(player.leave());
  expect(await sendToAll()).toEqual(['failed', 'Join a room before sending.']);
  expect(player.hats.failure.waitingCount).toBe(3);
});

test('a project asks a program and waits for its reply, or learns why there is none', async () => {
  const world = new World();
  const [bob] = await world.joinAll(['bob']);
  bob.peer.handle('top', (count) => [90, 80, 70].slice(0, Number(count)));
  const { run, lastSend } = await joinProject(world, 'alice');
  await world.settle(run('ask', { TOPIC: ' top ', DETAILS: '2' }));
  await world.run(1000);
  expect([run('reply'), ...lastSend()]).toEqual(['[90,80]', 'confirmed', '']);
  await world.settle(run('ask', { TOPIC: 'weather' }));
  expect([run('reply'), ...lastSend()]).toEqual(['', 'failed', expect.stringContaining('no handler')]);
});

test('a project replies to each question in turn, and keeps no asker waiting', async () => {
  const world = new World();
  const [bob] = await world.joinAll(['bob']);
  const { run, when, player } = await joinProject(world, 'alice', ['whenAsked']);
  const ask = (text) => bob.peer.request('alice', 'score', text);
  await expect(world.settle(ask('a'))).rejects.toMatchObject({ code: 'no-handler' });
  run('takeQuestions');
  run('takeQuestions');
  when('whenAsked', () => {
    const parts = ['name', 'topic', 'message'].map((QUESTION) => run('question', { QUESTION }));
    if (parts[2] !== 'ignore me') run('replyWith', { REPLY: parts.join() });
  });
  expect(await world.settle(Promise.all(['a', 'ignore me', 'b'].map(ask)))).toEqual([
    'bob,score,a',
    '',
    'bob,score,b',
  ]);
  when('whenAsked', undefined);
  const unanswered = expect(ask('c')).rejects.toMatchObject({ delivery: 'unknown' });
  await world.run(1000);
  await world.settle(Promise.all([player.leave(), unanswered]), 2000);
});

test('scripts can tell away from gone, and hear that everyone has gone when the project leaves', async () => {
  const world = new World();
  const [bob, carol] = await world.joinAll(['bob', 'carol']);
  const { run, when, lastSend } = await joinProject(world, 'alice');
  const heard = [];
  when('whenLeave', () => heard.push(`${run('leaver', { PART: 'name' })} left`));
  when('whenGone', () => heard.push(`${run('goner', { PART: 'name' })} is gone`));
  bob.cut();
  await world.runUntil(() => heard.length > 0);
  expect([run('isHere'), run('isAway'), run('isAway', { USER: 'carol' })]).toEqual([false, true, false]);
  const sent = run('sendAndWait');
  await world.run(20_000);
  bob.heal();
  await world.settle(sent);
  expect([run('isAway'), ...lastSend()]).toEqual([false, 'confirmed', '']);
  carol.cut();
  await world.runUntil(() => heard.length > 1);
  await world.settle(run('leave'));
  await world.run(500);
  expect(heard.slice(0, 2)).toEqual(['bob left', 'carol left']);
  expect(heard.slice(2).sort()).toEqual(['bob is gone', 'bob left', 'carol is gone']);
});

test('the stop sign starts no script', async () => {
  const world = new World();
  await world.joinAll(['bob']);
  const { when, stop } = await joinProject(world, 'alice');
  const script = vi.fn();
  for (const opcode of ['whenLeave', 'whenGone']) when(opcode, script);
  stop();
  await world.run(3000);
  expect(script).not.toHaveBeenCalled();
});

test('a message is confirmed only once it is queued for a block that can read it', async () => {
  const world = new World();
  const [bob] = await world.joinAll(['bob']);
  await joinProject(world, 'deaf');
  await expect(world.settle(bob.peer.send('deaf', 'Hello!'))).rejects.toMatchObject({ delivery: 'not-sent' });

  const { player } = await joinProject(world, 'alice', ['whenMessage']);
  const send = (text) => world.settle(bob.peer.send('alice', text, { timeoutMs: 5000 }));
  await Promise.all(Array.from({ length: 64 }, (_, n) => send(`${n}`)));
  await expect(send('one too many')).rejects.toMatchObject({ code: 'timeout' });
  await world.settle(player.leave());
  expect(player.hats.message.waitingCount).toBe(64);
});

test('projects share variables, and a hat that falls behind gets the newest value of each', async () => {
  const world = new World();
  const alice = await joinProject(world, 'alice', ['setShared']);
  const bob = await joinProject(world, 'bob', ['whenSharedChanges']);
  const claims = [alice, bob].map(({ run }) => run('claim', { VARIABLE: 'coin ', CONTENT: 'gold' }));
  expect((await world.settle(Promise.all(claims))).sort()).toEqual([false, true]);
  for (const CONTENT of ['1', '2', '3']) {
    alice.run('setShared', { VARIABLE: '__proto__', CONTENT });
    await world.run(500);
  }
  alice.run('deleteShared', { VARIABLE: 'coin' });
  await world.run(500);
  const seen = [];
  bob.when('whenSharedChanges', () =>
    seen.push(['variable', 'value', 'player name'].map((CHANGE) => bob.run('sharedChange', { CHANGE }))),
  );
  await world.run(500);
  expect(seen).toEqual([
    ['coin', '', 'alice'],
    ['__proto__', '3', 'alice'],
  ]);
  expect([
    bob.run('shared', { VARIABLE: ' __proto__' }),
    bob.run('isSharedSet', { VARIABLE: 'coin' }),
  ]).toEqual(['3', false]);
  expect(await bob.run('claim', { VARIABLE: ' ' })).toBe(false);
  expect(bob.run('sharedProblem')).toContain('name must be');
  bob.stop();
  bob.run('setShared');
  expect([bob.run('shared', { VARIABLE: '__proto__' }), bob.run('sharedProblem')]).toEqual([
    '',
    expect.stringContaining('Join a room'),
  ]);
});
