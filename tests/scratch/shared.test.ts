import { describe, expect, test } from 'vitest';
import { MAX_SHARED } from '../../peer/scratch/kit/sprite/shared/limits.ts';
import { openWrapping } from '../../protocol/wire/frame.ts';
import { encodeRecord } from '../../protocol/wire/records.ts';
import { joinProject } from '../browser/stand-in.ts';
import { hostileVariableRecord } from '../games/support/hostile-variables.ts';
import { randomText } from './players.ts';
import { addBlocksSharer, addNodeSharer, agree, sharingRoom } from './sharers.ts';

describe('shared variables in blocks', () => {
  test('alone, a change shows at once, is announced, and bad ones are refused', async () => {
    const { world, projects } = await sharingRoom(1, 0);
    const [ada] = projects;
    for (const name of ['7', '007', 'Door', '123456789012345678', '123456789012345679'])
      ada.set(name, `v${name}`);
    expect(['7', '007', 'door', '123456789012345679', 'nothing'].map(ada.get)).toEqual([
      'v7',
      'v007',
      'vDoor',
      'v123456789012345679',
      '',
    ]);
    await world.run(1000);
    ada.project.read('heard').length = 0;
    ada.set('DOOR', 'VDOOR');
    ada.set('007', 'v007');
    ada.delete('7');
    await world.run(500);
    expect(ada.project.read('heard')).toEqual(['Door=VDOOR', '7=']);

    const before = ada.contents();
    for (const [name, value, hint] of [
      ['', 'x', /name of 1 to 100/],
      ['door', 'x'.repeat(1001), /only 1000 letters/],
      ['door', 'café', /English letters/],
      ['café', 'x', /English letters/],
    ]) {
      ada.project.variable('hint').value = '';
      ada.set(name, value);
      await world.run(300);
      expect([ada.contents(), ada.project.read('hint')]).toEqual([before, expect.stringMatching(hint)]);
    }

    const keys = ada.project.read('cloudpost shared keys');
    while (keys.length < MAX_SHARED) {
      for (const list of ['shared names', 'shared values'])
        ada.project.read(list).push(`filler ${keys.length}`);
      keys.push(`#filler ${keys.length}`);
    }
    ada.set('one more', 1);
    ada.set('door', 'shut');
    await world.run(300);
    expect([ada.get('one more'), ada.get('door')]).toEqual(['', 'shut']);
    expect(ada.project.read('hint')).toMatch(/1000 shared variables already/);
  });

  test('projects and programs share one set under loss, and latecomers of both kinds get it from a project', async () => {
    const { world, projects, nodes, everyone } = await sharingRoom(2, 1, { faults: { loss: 0.2 } });
    const [long, longer] = [400, 1500].map((length) => randomText(length, world.random));
    const expected = { door: 'Open', long, longer, empty: '' };
    for (let count = 0; count < 12; count++) {
      everyone[count % 3].set(`tile ${count}`, `0${count}`);
      expected[`tile ${count}`] = `0${count}`;
    }
    for (const one of everyone) one.set('gone', one.player.id);
    projects[0].set('door', 'Open');
    projects[0].set('empty', '');
    projects[1].set('long', long);
    nodes[0].set('longer', longer);
    await agree(world, everyone);
    projects[1].delete('gone');
    await agree(world, everyone);
    expect(nodes[0].contents()).toEqual(expected);

    projects[1].project.call('leave');
    await world.settle(nodes[0].player.machine.peer.close());
    for (const add of [addBlocksSharer, addNodeSharer]) {
      const late = await add(world, 'late');
      await world.runUntil(late.isReady, 60_000);
      expect(late.contents()).toEqual(expected);
    }
  });

  test("a program's JSON, other alphabets and names that differ in capitals are shown alike in all projects", async () => {
    const { world, projects, nodes } = await sharingRoom(1, 1);
    const [[ada], [bot]] = [projects, nodes];
    for (const [name, value] of [
      ['door', 1],
      ['Door', [2]],
      ['word', 'né 🙂!'],
    ])
      bot.set(name, value);
    await world.run(1000);
    expect([ada.get('door'), ada.get('word')]).toEqual(['[2]', 'n? ?!']);
    ada.delete('DOOR');
    await world.run(1000);
    expect(bot.variables.names()).toEqual(['word']);
  });

  test('a project that slept through a deletion does not bring it back, and a last change outlives "leave"', async () => {
    const { world, projects, nodes, everyone } = await sharingRoom(1, 1);
    const [[ada], [bot]] = [projects, nodes];
    ada.set('key', 'mine');
    await agree(world, everyone);
    ada.project.freeze(12_000);
    bot.delete('key');
    for (let count = 0; count < 12; count++) {
      bot.set('clock', `${count}`);
      await world.run(1000);
    }
    await agree(world, everyone);
    ada.set('bye', 'yes');
    ada.project.call('leave');
    await world.run(2000);
    expect(bot.contents()).toEqual({ clock: '11', bye: 'yes' });
  });

  test('joining again, with or without "leave", waits for the last sets and sends', async () => {
    const { world, projects, nodes, everyone } = await sharingRoom(1, 1);
    const [[ada], [bot]] = [projects, nodes];
    for (const [text, blocks] of Object.entries({ one: ['leave', 'join as %s'], two: ['join as %s'] })) {
      ada.set(text, 'old');
      ada.player.send('node0', text);
      for (const block of blocks) ada.project.call(block, 'ada');
      const oldId = ada.player.id;
      ada.player.send('node0', `after ${text}`);
      await world.runUntil(() => bot.player.received.at(-1)?.text === `after ${text}`, 3000);
      expect(bot.player.received.slice(-2)).toMatchObject([{ from: oldId, text }, { from: ada.player.id }]);
      await agree(world, everyone);
      expect([ada.player.id === oldId, ada.get(text)]).toEqual([false, 'old']);
    }

    bot.player.machine.kill();
    ada.player.send('node0', 'never confirmed');
    ada.project.call('join as %s', 'ada');
    await world.run(100);
    ada.project.stopSign();
    await world.run(1000);
    expect([ada.project.read('_joined'), ada.project.read('cloudpost orders')]).toEqual(['no', []]);
  });

  test("a program's compressed changes are confirmed, though only a project is left to read them", async () => {
    const { world, nodes } = await sharingRoom(0, 2);
    nodes[1].player.machine.kill();
    const sets = Array.from({ length: 20 }, (_, at) => nodes[0].variables.set(`tile ${at}`, at));
    await world.run(200);
    const ada = await addBlocksSharer(world, 'ada');
    await world.settle(Promise.all(sets), 20_000);
    await world.run(300);
    expect(ada.get('tile 19')).toBe('19');
  });

  test('nonsense in well-formed frames stops neither changes nor claims', async () => {
    const { world, projects, nodes } = await sharingRoom(1, 1);
    const [[ada], [bot]] = [projects, nodes];
    const [from] = ada.project.read('peer alias');
    for (let count = 0; count < 100; count++) {
      const record = encodeRecord(hostileVariableRecord(world.random, ada.project.read('my alias')));
      const value = openWrapping.wrap(`${from}${count % 10}${record}`);
      ada.project.vm.postIOData('cloud', { varUpdate: { name: '☁ lane 8', value } });
      await world.run(40);
    }
    expect(ada.project.read('entry id').length).toBeGreaterThan(0);
    ada.set('door', 'open');
    const outcomes = [ada, bot].map((one) => one.claim('coin'));
    await world.runUntil(() => outcomes.every((outcome) => outcome()) && bot.variables.get('door'), 60_000);
    expect(outcomes.filter((outcome) => outcome().won).length).toBe(1);
  });

  test('the sprite and the extension share a variable, and race for another', async () => {
    const { world, projects } = await sharingRoom(1, 0);
    const [ada] = projects;
    ada.set('door', 'Open');
    const bob = await joinProject(world, 'bob', ['shared']);
    await world.runUntil(() => bob.run('isSharedReady'));
    expect(bob.run('shared', { VARIABLE: 'door' })).toBe('Open');
    const outcome = ada.claim('coin');
    const hasBobWon = await world.settle(bob.run('claim', { VARIABLE: 'coin', CONTENT: 'bob' }));
    await world.runUntil(outcome);
    expect(outcome()).toEqual({ won: !hasBobWon, value: bob.run('shared', { VARIABLE: 'coin' }) });
  });
});

describe('claims in blocks', () => {
  test('clones claim several coins at once against programs: each has one winner, and all learn who', async () => {
    const { world, everyone } = await sharingRoom(2, 2, { faults: { loss: 0.3 } });
    const coins = ['1', '01', 'coin a', 'coin b', 'coin c', 'x'.repeat(100)];
    const outcomes = coins.map((coin) => everyone.map((one) => one.claim(coin)));
    await world.runUntil(() => outcomes.flat().every((outcome) => outcome()), 60_000);
    for (const race of outcomes) {
      const winners = everyone.filter((_, at) => race[at]().won);
      expect(winners.length).toBe(1);
      expect(race.map((outcome) => outcome().value)).toEqual(everyone.map(() => winners[0].player.id));
    }
  });

  test('of two clones only one wins, a set name is lost, and a deleted one can be won again', async () => {
    const { world, projects } = await sharingRoom(2, 0);
    const [ada, bob] = projects;
    const results = async (who, count = 1) => {
      const grabbed = who.project.read('grabbed');
      grabbed.length = 0;
      for (let made = 0; made < count; made++) who.claim('coin');
      await world.runUntil(() => grabbed.length === count);
      return grabbed.toSorted();
    };
    expect(await results(ada, 2)).toEqual([`coin:no:${ada.player.id}`, `coin:yes:${ada.player.id}`]);
    expect(await results(ada)).toEqual([`coin:no:${ada.player.id}`]);
    expect(await results(bob)).toEqual([`coin:no:${ada.player.id}`]);
    bob.delete('coin');
    expect(await results(bob)).toEqual([`coin:yes:${bob.player.id}`]);
  });

  test('rivals who use different capitals have one winner, even if the later has not heard of the first', async () => {
    const { world, projects } = await sharingRoom(3, 0);
    const [ada, bob, cyd] = projects;
    const race = ['coin', 'Coin', 'COIN'].map((name, at) => projects[at].claim(name));
    await world.runUntil(() => race.every((outcome) => outcome()), 10_000);
    const [winner, ...more] = projects.filter((_, at) => race[at]().won);
    expect([more.length, ...race.map((outcome) => outcome().value)]).toEqual([
      0,
      ...projects.map(() => winner.player.id),
    ]);

    cyd.project.computer.network.cut = 'in';
    await world.runUntil(ada.claim('gem'), 10_000);
    await world.run(700);
    cyd.project.computer.network.heal();
    const late = cyd.claim('Gem');
    await world.runUntil(late, 10_000);
    expect([late(), bob.get('gem')]).toEqual([{ won: false, value: ada.player.id }, ada.player.id]);
  });

  test('a program that votes backs only one of their spellings too', async () => {
    const { world, projects, nodes } = await sharingRoom(2, 1);
    const [[ada, bob], [bot]] = [projects, nodes];
    for (let coin = 0; coin < 5; coin++) {
      const first = ada.claim(`coin ${coin}`);
      await world.run(50 * coin);
      const second = bob.claim(`Coin ${coin}`);
      await world.runUntil(() => first() && second(), 10_000);
      expect(first().won).toBe(!second().won);
    }
    await world.run(3000);
    expect(bot.variables.names()).toHaveLength(5);

    bob.project.computer.network.cut = 'in';
    await world.runUntil(ada.claim('gem'), 10_000);
    await world.run(700);
    ada.project.kill();
    bob.project.computer.network.heal();
    const late = bob.claim('Gem');
    await world.runUntil(late, 10_000);
    expect(late()).toEqual({ won: false, value: ada.player.id });
  });

  test('claims before "join as" bring a hint, and are made after it', async () => {
    const { world, projects } = await sharingRoom(1, 0);
    const [ada] = projects;
    ada.project.call('leave');
    await world.run(100);
    const { id } = ada.player;
    const outcomes = ['coin', 'gem'].map((name) => ada.claim(name));
    await world.runUntil(() => /claim.*"join as"/.test(ada.project.read('hint')), 4000);
    ada.project.call('join as %s', 'ada');
    await world.runUntil(() => outcomes.every((outcome) => outcome()), 3000);
    expect(outcomes.map((outcome) => outcome().won)).toEqual([true, true]);
    expect(ada.contents()).toEqual({ coin: id, gem: id });
  });

  test('two projects that claim while the server is down for 45 s do not both win', async () => {
    const { world, projects } = await sharingRoom(2, 0);
    for (const { project } of projects) Object.assign(project, { reconnectMs: () => 1000, frameMs: 200 });
    world.restartServer({ downMs: 45_000 });
    const outcomes = projects.map((one) => one.claim('coin'));
    await world.runUntil(() => outcomes.every((outcome) => outcome()), 60_000);
    expect(outcomes.filter((outcome) => outcome().won).length).toBe(1);

    projects[1].project.kill();
    const alone = projects[0].claim('gem');
    await world.runUntil(alone, 90_000);
    expect([alone().won, projects[0].player.gone.length]).toEqual([true, 1]);
  });

  test('a project that is cut off from two others takes no coin from them', async () => {
    const { world, projects, nodes, everyone } = await sharingRoom(1, 2);
    const [{ project }] = projects;
    project.computer.network.cut = 'both';
    project.frameMs = 200;
    const [lost, won] = [projects[0], nodes[0]].map((one) => one.claim('coin'));
    await world.run(35_000);
    expect([lost(), won().won]).toEqual([undefined, true]);
    project.computer.network.heal();
    await world.runUntil(lost, 30_000);
    expect([lost().won, ...everyone.map((one) => one.contents().coin)]).toEqual([
      false,
      ...everyone.map(() => nodes[0].player.id),
    ]);
  });
});
