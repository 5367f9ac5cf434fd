import { expect, test } from 'vitest';
import { asking } from '../../peer/scratch/kit/sprite/asking/part.ts';
import { everyone } from '../../peer/scratch/kit/sprite/everyone/part.ts';
import { joinProject } from '../browser/stand-in.ts';
import { World } from '../sim/world.ts';
import { addAsker, askingProject } from './askers.ts';
import { bareProject } from './bare-project.ts';
import { addBlocks, addNode, meet, outcome, textsOf } from './players.ts';

const json = askingProject([everyone, asking]);
const answered = (reply) => ({ status: 'answered', reply });

async function askerAndBot(options?) {
  const world = new World(options);
  const bot = await addNode(world, 'bot');
  const alice = await addAsker(world, 'alice', json);
  await meet(world, [bot, alice]);
  return { world, alice, bot: bot.machine.peer, machine: bot.machine };
}

test('a bot answers with text, a number or a list', async () => {
  const { alice, bot } = await askerAndBot({ faults: { loss: 0.1 } });
  const mixed = ['a,b', 'say "hi"', 'c:\\', '', ' ', ']', 7, -1.5, [1, '"]'], { x: 'y,' }, 'x\ny'];
  const cases = [
    ['[not, a list]', '[not, a list]', []],
    ['null', 'null', []],
    [-12.5, '-12.5', []],
    [undefined, '', []],
    [{ a: [1] }, '{"a":[1]}', []],
    [[''], '[""]', ['']],
    [[], '[]', []],
    [mixed, JSON.stringify(mixed), [...mixed.slice(0, 6), '7', '-1.5', '[1,"\\"]"]', '{"x":"y,"}', 'x\\ny']],
  ];
  bot.handle('my Case', (index) => cases[index][0]);
  for (const [index, [, reply, items]] of cases.entries()) {
    expect(await alice.askAndWait(' @Bot', ' my Case ', String(index))).toEqual(answered(reply));
    expect(alice.project.read('their reply list')).toEqual(items);
  }
});

test('a leaderboard of over 16,000 characters is decoded a little in each frame', async () => {
  const { world, alice, bot } = await askerAndBot();
  const board = Array.from({ length: 100 }, (_, place) => `${place} "${'n'.repeat(155)}"`);
  bot.handle('top', () => board);
  const found = alice.startAsking('bot', 'top');
  let [decoded, mostInAFrame] = [0, 0];
  while (found().status === 'waiting') {
    await world.run(33);
    const { length } = alice.project.read('reply so far');
    [decoded, mostInAFrame] = [length, Math.max(mostInAFrame, length - decoded)];
  }
  expect([found().status, alice.project.read('their reply list')]).toEqual(['answered', board]);
  expect(mostInAFrame).toBe(200);
});

test('when there is no answer, the status says why', async () => {
  const { world, alice, bot } = await askerAndBot();
  const plain = await addBlocks(world, 'plain', { json: bareProject() });
  await world.runUntil(() => alice.userIds.includes(plain.id));
  bot.handle('throws', () => Promise.reject(new Error('no café today')));
  bot.handle('accent', () => ['é']);
  bot.handle('bytes', () => Uint8Array.of(65));
  bot.handle('huge', () => 'x'.repeat(32_769));
  bot.handle('leaves', () => new Promise(() => void bot.close({ drainMs: 300 })));
  const onlyText = 'no reply: alice is a project in blocks. Send it only printable ASCII text.';
  for (const [user, topic, status] of [
    ['bot', 'weather', 'no reply: bot has no answer about weather'],
    ['bot', 'throws', 'no reply: no caf? today'],
    ['bot', 'accent', onlyText],
    ['bot', 'bytes', onlyText],
    ['bot', 'huge', 'no reply: alice takes messages of at most 32768 bytes. Send less at once.'],
    ['bot', ' ', 'not sent: a topic needs 1 to 64 English letters'],
    ['plain', 'top', 'not sent: they cannot take questions'],
    ['nobody', 'top', 'not sent: nobody else here is called nobody'],
    ['bot', 'leaves', 'no reply: contact with bot ended'],
  ]) {
    expect(await alice.askAndWait(user, topic)).toEqual({ status, reply: '' });
  }
});

test('a question that is never answered ends after a minute, or when we leave', async () => {
  const { world, alice, bot } = await askerAndBot();
  bot.handle('never', () => new Promise(() => {}));
  alice.project.frameMs = 250;
  const startMs = world.nowMs;
  expect((await alice.askAndWait('bot', 'never')).status).toMatch(/^no reply: they got the question/);
  expect(Math.round((world.nowMs - startMs) / 10_000)).toBe(6);
  const found = alice.startAsking('bot', 'never');
  await world.run(2000);
  alice.project.call('leave');
  await world.run(2000);
  expect(found().status).toBe('no reply: contact with bot ended');
});

test('scripts that ask at once each get their own reply, even for the same question', async () => {
  const { world, alice, bot } = await askerAndBot();
  let ticket = 0;
  let release;
  bot.handle('ticket', () => ++ticket);
  bot.handle('slow', () => new Promise((resolve) => (release = resolve)));
  const [slow, ...tickets] = ['slow', 'ticket', 'ticket'].map((topic, script) =>
    alice.startAsking('bot', topic, '', script),
  );
  await world.runUntil(() => tickets.every((found) => found().status !== 'waiting'), 3000);
  release('at last');
  await world.runUntil(() => slow().status !== 'waiting', 3000);
  expect([slow(), ...tickets.map((found) => found())]).toEqual(['at last', '1', '2'].map(answered));
});

test('a script that is restarted or stopped while it waits holds up no other', async () => {
  const { world, alice, bot } = await askerAndBot();
  bot.handle('echo', (text) => text);
  bot.handle('never', () => new Promise(() => {}));
  alice.startAsking('bot', 'echo', 'old');
  await world.run(100);
  expect(await alice.askAndWait('bot', 'echo', 'new')).toEqual(answered('new'));
  alice.startAsking('bot', 'never');
  await world.run(1000);
  alice.project.greenFlag();
  expect(await alice.askAndWait('bot', 'echo', 'again')).toEqual(answered('again'));
  await world.run(100);
  expect(alice.project.read('cloudpost questions')).toEqual([]);
});

test('a project answers programs and other projects, in turn', async () => {
  const { world, alice, bot } = await askerAndBot();
  const replies = [
    bot.request('alice', 'slow', 'one'),
    bot.request('alice', 'echo', 2),
    bot.request('alice', 'echo'),
  ];
  expect(await world.settle(Promise.all(replies))).toEqual(['bot said one', 'bot said 2', 'bot said ']);
  await world.settle(bot.notify('alice', 'a', ''));
  await world.settle(bot.notify('alice', 'echo', 'note'));
  for (const [topic, data, code] of [
    ['weather', '', 'no-handler'],
    ['accent', '', 'handler-failed'],
    ['echo', 'é', 'unsupported'],
    ['echo', 'x'.repeat(2049), 'too-large'],
  ]) {
    await expect(world.settle(bot.request('alice', topic, data))).rejects.toMatchObject({ code });
  }
  expect(alice.project.read('questions heard')).toEqual(['one', '2', '', '', 'note', '', '']);
  const bob = await addAsker(world, 'bob', json);
  expect(await bob.askAndWait('alice', 'echo', 'Hi')).toEqual(answered('bob said Hi'));
});

test('a project, a program and the extension ask and tell each other', async () => {
  const { world, alice, bot } = await askerAndBot();
  const carol = await joinProject(world, 'carol', ['whenMessage', 'whenAsked']);
  await world.runUntil(() => alice.userIds.length === 2);
  const heard = [];
  carol.when('whenMessage', () => heard.push(carol.run('message')));
  carol.run('takeQuestions', { TOPIC: 'score' });
  carol.when('whenAsked', () => carol.run('replyWith', { REPLY: '7' }));
  expect(await alice.askAndWait('carol', 'score')).toEqual(answered('7'));
  await world.settle(carol.run('ask', { USER: 'alice', TOPIC: 'echo', DETAILS: 'Hi' }));
  expect(carol.run('reply')).toBe('carol said Hi');
  const long = 'from carol '.repeat(30);
  carol.run('sendToAll', { MESSAGE: long });
  await world.settle(bot.broadcast('from bot'));
  expect(await outcome(world, alice.tell('from alice'))).toBe('delivered');
  await world.run(1000);
  expect([textsOf(alice).sort(), heard]).toEqual([
    ['from bot', long],
    ['from bot', 'from alice'],
  ]);
});
