import { describe, expect, test } from 'vitest';
import { range, simulate } from './support/simulated.ts';

describe.each(['scratch', 'turbowarp', 'host'] as const)('profile %s', (profile) => {
  test('a write reaches the others in its room, and neither its writer nor another room', () => {
    const { join, wait } = simulate({ profile });
    const [writer, reader, outsider] = [join('7'), join(7), join('8')];
    writer.set('007');
    wait(1000);
    expect([writer.values(), reader.values(), outsider.values()]).toEqual([[], ['007'], []]);
  });

  test('its limits are stated to a client that asks, before the stored values', () => {
    const { join, connect, wait, cloud } = simulate({ profile, maxVariables: 20 });
    join().set('1');
    const asker = connect();
    asker.send({ method: 'handshake', user: 'asker', project_id: '1', asks: 'limits' });
    wait(1000);
    const { maxValueLength } = cloud.settings;
    expect(asker.frames.map((frame) => JSON.parse(frame))).toEqual([
      { method: 'limits', maxVariables: 20, maxValueLength, mergesWrites: profile === 'turbowarp' },
      { method: 'set', name: '☁ x', value: '1' },
    ]);
  });

  test('crossed writes swap', () => {
    const { join, wait } = simulate({ profile });
    const [a, b] = [join(), join()];
    a.set('1');
    b.set(2);
    wait(1000);
    expect([a.values(), b.values()]).toEqual([[2], ['1']]);
  });

  test('a newcomer hears each stored value once, and nothing in an empty room', () => {
    const { join, wait, cloud } = simulate({ profile });
    const writer = join();
    writer.sendText(
      '{"method":"create","name":"☁ a","value":0}\r\n\n{"method":"set","name":"☁ b","value":"-1.5"}\n',
    );
    const newcomer = join();
    wait(1000);
    expect([writer.frames, newcomer.values()]).toEqual([[], [0, '-1.5']]);
    expect(newcomer.frames[0]?.endsWith('\n')).toBe(profile === 'scratch');
    expect(cloud.nextDeadlineMs()).toBe(Infinity);
  });

  test.each(['hello', '1 ', '1\n', '1.2.3', '-', '.', '1"', true, null, ['1'], undefined])(
    'the value %j is ignored, with a reason',
    (value) => {
      const { join, snapshot, reasons } = simulate({ profile });
      const writer = join();
      writer.set(value);
      expect([snapshot(), writer.closeCode]).toEqual([{}, undefined]);
      expect(reasons).toEqual([expect.stringContaining('only numbers')]);
    },
  );

  test('a value may be as long as the limit and no longer', () => {
    const { join, snapshot, reasons } = simulate({ profile });
    const longest = '9'.repeat(profile === 'scratch' ? 256 : 100_000);
    join().set(longest);
    join().set(`${longest}9`);
    expect(snapshot()).toEqual({ '☁ x': longest });
    expect(reasons).toEqual([expect.stringContaining(`${longest.length} at most`)]);
  });

  test('a variable too many is refused, and the rest still work', () => {
    const { join, snapshot } = simulate({ profile });
    const limit = profile === 'scratch' ? 10 : 128;
    const writer = join();
    for (const index of range(limit + 1)) writer.set(1, `☁ ${index}`);
    join().set(2, '☁ 0');
    expect(Object.values(snapshot())).toEqual([2, ...range(limit - 1).fill(1)]);
    expect(writer.closeCode).toBe(profile === 'scratch' ? undefined : 4000);
  });

  test('rename and delete work only on Scratch', () => {
    const { join, snapshot } = simulate({ profile });
    const writer = join();
    writer.set(1, '☁ a');
    writer.set(2, '☁ b');
    writer.send({ method: 'rename', name: '☁ a', new_name: '☁ c' });
    writer.send({ method: 'delete', name: '☁ b' });
    expect(snapshot()).toEqual(profile === 'scratch' ? { '☁ c': 1 } : { '☁ a': 1, '☁ b': 2 });
  });

  test('a message may be pretty-printed, with any line ending', () => {
    const { connect, snapshot } = simulate({ profile });
    const writer = connect();
    writer.sendText(JSON.stringify({ method: 'handshake', user: 'a', project_id: 1 }, null, 2));
    const set = JSON.stringify({ method: 'set', name: '☁ x', value: 5 }, null, '\t');
    writer.sendText(`\n${set}\n`.replaceAll('\n', '\r\n'));
    expect([snapshot(), writer.closeCode]).toEqual([{ '☁ x': 5 }, undefined]);
  });

  test('each mistake has its close code', () => {
    const { join, connect } = simulate({ profile });
    const [junk, early, twice, unknown] = [join(), connect(), join(), join()];
    junk.sendText('{');
    early.set(1);
    twice.send({ method: 'handshake', user: 'a', project_id: 2 });
    unknown.send({ method: 'get' });
    for (const client of [junk, early, twice, unknown, join(''), join({})])
      expect(client.closeCode).toBe(4000);
    for (const user of ['', 'a b', 'a'.repeat(21), 7]) expect(join('1', user).closeCode).toBe(4002);
    expect(range(129).map(() => join().closeCode)).toEqual([
      ...range(128).map(() => undefined),
      profile === 'turbowarp' ? 4003 : 1013,
    ]);
  });
});

describe('scratch', () => {
  test('deliveries take 100 ± 40 ms, and stay in order', () => {
    const { join, wait } = simulate();
    const [writer, reader] = [join(), join()];
    for (const index of range(1000)) {
      writer.set(index);
      wait(100);
    }
    for (const index of range(20)) writer.set(1000 + index);
    wait(140);
    const delays = reader.heard.slice(0, 1000).map(({ atMs }, index) => atMs - index * 100);
    expect(Math.round(Math.min(...delays))).toBe(60);
    expect(Math.round(Math.max(...delays))).toBe(140);
    expect(reader.values()).toEqual(range(1020));
  });

  test('a paced writer is safe even when five seconds of writes arrive at once', () => {
    const { join, wait } = simulate();
    const writer = join();
    for (const _round of range(100)) {
      wait(5000);
      for (const index of range(50)) writer.set(index);
    }
    expect(writer.closeCode).toBeUndefined();
  });

  test('a name needs its cloud', () => {
    const { join, snapshot, reasons } = simulate();
    join().set(1, 'score');
    expect([snapshot(), reasons]).toEqual([{}, [expect.stringContaining('must start with "☁ "')]]);
  });
});

describe('turbowarp', () => {
  test("a batch keeps only each variable's newest value", () => {
    const { join, wait } = simulate({ profile: 'turbowarp' });
    const [writer, reader] = [join(), join()];
    writer.set(1, '☁ a');
    writer.set(2, '☁ b');
    writer.set(3, '☁ a');
    wait(99);
    expect(reader.frames).toEqual([]);
    wait(1);
    expect([reader.frames.length, reader.values()]).toEqual([1, [3, 2]]);
  });

  test('a Scratch cookie or a missing User-Agent is refused in words', () => {
    const { connect } = simulate({ profile: 'turbowarp' });
    const withCookie = connect({ 'user-agent': 'bot', cookie: 'a=1; scratchsessionsid=secret' });
    expect(withCookie).toMatchObject({ closeCode: 4005, frames: [expect.not.stringContaining('secret')] });
    expect(connect({})).toMatchObject({ closeCode: 4006, frames: [expect.stringContaining('User-Agent')] });
    expect(connect({ 'user-agent': 'bot' }).closeCode).toBeUndefined();
  });
});

describe('host', () => {
  test('a busy crowd is batched without loss or disorder, while a pair and a quiet room never wait', () => {
    const { join, wait } = simulate({ profile: 'host' });
    const crowd = range(128).map(() => join('crowd'));
    const pair = range(2).map(() => join('pair'));
    const quiet = range(3).map(() => join('quiet'));
    for (const index of range(500)) {
      crowd[index % 128]?.set(index);
      pair[0]?.set(index);
      if (index % 100 === 0) quiet[0]?.set(index);
      wait(1);
    }
    wait(100);
    for (const [seat, client] of crowd.entries()) {
      expect(client.values()).toEqual(range(500).filter((index) => index % 128 !== seat));
      expect(client.frames.length).toBeLessThan(50);
      expect(Math.max(...client.heard.map(({ atMs, value }) => atMs - Number(value)))).toBeLessThan(20);
    }
    expect(pair[1]?.heard.map(({ atMs }) => atMs)).toEqual(range(500));
    expect(quiet[1]?.heard.map(({ atMs }) => atMs)).toEqual([0, 100, 200, 300, 400]);
  });
});
