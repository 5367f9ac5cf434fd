import { describe, expect, test } from 'vitest';
import { CLASSIC, LANE_VARIABLES } from '../../protocol/link/variables.ts';
import { openWrapping } from '../../protocol/wire/frame.ts';
import { LINKS, World } from '../sim/world.ts';

const room = '1';
const FIRST_VARIABLE = { lanes: LANE_VARIABLES[0], classic: CLASSIC.ack };
const A_FRAME = openWrapping.wrap('12340');

/** The stored values come only after a peer's first write. */
async function slowRoom(variables = {}, options = {}) {
  const world = new World({ ...options, faults: { delayMs: 400 } });
  const write = world.addStranger(room);
  for (const [name, value] of Object.entries(variables)) {
    await world.run(200);
    write(name, value);
  }
  await world.run(1000);
  /** Joins, looks and leaves, like `who`. */
  const who = async (link) => {
    const { peer } = world.add('who', { link, room });
    const seen = await world.settle(peer.join()).then(
      () => peer.users.map(({ name }) => name),
      (error) => error.code,
    );
    await world.settle(peer.close());
    await world.run(1000);
    return seen;
  };
  const stored = async () => {
    const names = [];
    const socket = world.connect({
      onOpen: () => socket.send(JSON.stringify({ method: 'handshake', user: 'reader', project_id: room })),
      onText: (text) =>
        names.push(
          ...text
            .trim()
            .split('\n')
            .map((line) => JSON.parse(line).name),
        ),
      onClose() {},
    });
    await world.run(1000);
    socket.close();
    return [...new Set(names)].sort();
  };
  return { world, who, stored };
}

const scores = (count) => Object.fromEntries(Array.from({ length: count }, (_, n) => [`☁ score ${n}`, '1']));

describe.each(LINKS)('a room of the %s link', (link) => {
  const other = link === 'lanes' ? 'classic' : 'lanes';

  test('keeps nothing of the other link after it is refused', async () => {
    const { world, who, stored } = await slowRoom();
    await world.joinAll(['listener'], { link, room });
    await world.run(2000);
    expect(await who(other)).toBe('room-taken');
    expect(await stored()).not.toContain(FIRST_VARIABLE[other]);
    expect(await who(link)).toEqual(['listener']);
  });

  test("stays its listener's when the other link tries twice, and the server deletes nothing", async () => {
    const { world, who } = await slowRoom({}, { profile: 'host' });
    await world.joinAll(['listener'], { link, room });
    await world.run(2000);
    expect([await who(other), await who(other)]).toEqual(['room-taken', 'room-taken']);
    expect(await who(link)).toEqual(['listener']);
  });

  test('works though a refused peer left its variable there', async () => {
    const { world, who } = await slowRoom({
      [LANE_VARIABLES[0]]: A_FRAME,
      [CLASSIC.ack]: A_FRAME,
      ...scores(2),
    });
    await world.joinAll(['listener'], { link, room });
    await world.run(1000);
    expect(await who(other)).toBe('room-taken');
    expect(await who(link)).toEqual(['listener']);
  });

  test.each([
    ['keeps', {}],
    ['gets back', { [FIRST_VARIABLE[link]]: A_FRAME }],
  ])('with nine variables of its own %s the tenth place', async (_, leftover) => {
    const { who, stored } = await slowRoom({ ...scores(9), ...leftover });
    expect(await who(link)).toBe('room-taken');
    expect(await stored()).toEqual(Object.keys(scores(9)));
  });
});

test("a refused peer does not delete a game's own variable of the same name", async () => {
  const { who, stored } = await slowRoom({ ...scores(8), [CLASSIC.ack]: '7' });
  expect(await who('classic')).toBe('room-taken');
  expect(await stored()).toContain(CLASSIC.ack);
});
