import { expect, test, vi } from 'vitest';
import { blockGroups, DEFAULTS } from '../../peer/scratch/extension/blocks.ts';
import { Player } from '../../peer/scratch/extension/player.ts';
import { runtimeOn } from '../../simulator/runtime.ts';
import { World } from '../sim/world.ts';

/** The blocks in a stand-in for TurboWarp, which lets them open no real socket. */
function load(opcodes = []) {
  const targets = [{ blocks: { _blocks: opcodes.map((opcode) => ({ opcode })) } }];
  const runtime = { on() {}, targets, ioDevices: { userData: { getUsername: () => 'alice' } } };
  const canFetch = vi.fn(async () => false);
  const player = new Player({ vm: { runtime }, canFetch });
  const blocks = Object.assign({}, ...blockGroups(player));
  const thread = {};
  return {
    player,
    canFetch,
    run: (opcode, inputs = {}) => blocks[opcode].run({ ...DEFAULTS, ...inputs }, thread),
  };
}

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

test('"send to everyone" is confirmed only if everyone has it', async () => {
  const { player, run } = load();
  const send = async (to) => {
    if (to === 'gone') throw new Error('They left.');
  };
  const sendToAll = async (ids) => {
    const peer = ids && { users: ids.map((id) => ({ id })), status: {}, send };
    player.session = peer && { hasJoined: true, peer, leave() {} };
    run('sendToAll');
    await new Promise(setImmediate);
    return ['status', 'problem'].map((DETAIL) => run('lastSend', { DETAIL }));
  };
  expect(await sendToAll(['bob', 'carol'])).toEqual(['confirmed', '']);
  expect(await sendToAll(undefined)).toEqual(['failed', 'Join a room before sending.']);
  expect(await sendToAll([])).toEqual(['failed', 'Nobody else is in the room.']);
  expect(await sendToAll(['gone', 'bob'])).toEqual(['failed', 'They left.']);
  expect(player.hats.failure.waitingCount).toBe(3);
});

test('a message is confirmed only once it is queued for a block that can read it', async () => {
  const world = new World();
  const [bob] = await world.joinAll(['bob']);
  const join = async (NAME, opcodes) => {
    const project = load(opcodes);
    project.canFetch.mockResolvedValue(true);
    project.player.options = { runtime: runtimeOn(world.addComputer()) };
    await world.settle(project.run('join', { NAME }));
    return project;
  };
  await join('deaf', []);
  await expect(world.settle(bob.peer.send('deaf', 'Hello!'))).rejects.toMatchObject({ delivery: 'not-sent' });

  const { player } = await join('alice', ['cloudpost_whenMessage']);
  const send = (text) => world.settle(bob.peer.send('alice', text, { timeoutMs: 5000 }));
  await Promise.all(Array.from({ length: 64 }, (_, n) => send(`${n}`)));
  await expect(send('one too many')).rejects.toMatchObject({ code: 'timeout' });
  await world.settle(player.leave());
  expect(player.hats.message.waitingCount).toBe(64);
});
