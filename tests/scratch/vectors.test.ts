import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { crcOf } from '../../protocol/wire/digits.ts';
import { vectors } from '../protocol/vectors.ts';
import { World } from '../sim/world.ts';
import { bareProject } from './bare-project.ts';
import { addBlocks, textsOf } from './players.ts';
import { RunningProject } from './running-project.ts';

const frameOf = (about) => vectors.frames.find((frame) => frame.about === about);
const isPrintable = (text) => typeof text === 'string' && /^[ -~]*$/.test(text);

let project: RunningProject;
beforeAll(async () => {
  project = await RunningProject.open(new World());
});

function crc(digits, before = 0) {
  project.call('crc of %s digits of %s after %s', digits.length, digits, before);
  return project.read('_crc');
}

function decode(digits) {
  project.variable('_source').value = digits;
  project.variable('_at').value = 1;
  project.call('decode %s digits', digits.length);
  return project.read('_decoded');
}

/** A joined project that has the identity in this hello, and has written nothing yet. */
async function impersonate(about) {
  const world = new World({ faults: { delayMs: 0 } });
  const { from, records } = frameOf(about);
  const player = await addBlocks(world, records[0].name, { json: bareProject() });
  const { project } = player;
  await world.run(2000);
  const identity = { 'my alias': from, 'my id': records[0].id, 'my epoch': records[0].epoch };
  for (const [name, value] of Object.entries(identity)) project.variable(name).value = value;
  /** Shows it a frame, and returns what it writes next, numbered as given. */
  const exchange = async (heard, count = 0) => {
    project.variable('frame count').value = count - 1;
    project.writes.length = 0;
    if (heard) project.variable('☁ lane 8').value = frameOf(heard).value;
    await world.run(200);
    return project.writes[0]?.value;
  };
  return { player, project, exchange };
}

/** The sprite announces reads 0 and size 0, where the vectors' peers announce more. */
function asSprite(about) {
  const digits = frameOf(about)
    .value.slice(0, -10)
    .replace(/^(.{35})../, (_, head) => `${head}00`);
  return digits + String(crcOf(digits)).padStart(10, '0');
}

test('CRC', () => {
  for (const vector of vectors.crc) expect(crc(vector.digits)).toBe(Number(vector.crc));
  const digits = fc.stringMatching(/^[0-9]{0,256}$/, { size: 'max' });
  const matches = (text, before) => crc(text, before) === crcOf(text, before);
  fc.assert(fc.property(digits, fc.integer({ min: 0, max: 2 ** 32 - 1 }), matches), {
    seed: 1,
    numRuns: 100,
  });
});

test('text: printable ASCII both ways, and the rest neither', () => {
  for (const { text, digits } of vectors.text) {
    project.call('encode %s', text);
    expect(project.read('_encoded')).toBe(isPrintable(text) ? digits : '');
    expect(decode(digits)).toBe(isPrintable(text) ? text : '');
  }
});

test('parcels: text both ways, and the rest neither', () => {
  for (const { data, digits } of vectors.parcels) {
    project.variable('inbox').value = [];
    project.variable('_source').value = digits;
    project.call('unpack the parcels');
    expect(project.read('inbox')).toEqual(isPrintable(data) ? [data] : []);
    if (!isPrintable(data)) continue;
    project.call('put send %s for %s in the outbox: %s', 1, 'bob', data);
    expect(project.read('outbox parcel').at(-1)).toBe(digits);
  }
});

test('first seqno', () => {
  project.call('add a row for %s', 1234);
  for (const { epochs, seqno } of vectors.firstSeqno) {
    [project.read('peer my epoch')[0], project.read('peer echo')[0]] = epochs;
    project.call('start a new pairing');
    expect([project.read('peer next in'), project.read('peer next out')]).toEqual([[seqno], [seqno]]);
  }
});

test("frames: it plays Bob's part, digit for digit", async () => {
  const { player, project, exchange } = await impersonate('Bob greets her');
  expect(await exchange('alice says hello', 1)).toBe(asSprite('Bob greets her'));
  expect(project.read('users')).toEqual([]);
  await exchange('she answers');
  expect(project.read('users')).toEqual(['alice']);
  expect(await exchange('she sends Wazzup!', 2)).toBe(frameOf('Bob acknowledges it').value);
  expect(textsOf(player)).toEqual(['Wazzup!']);
  project.call('leave');
  expect(await exchange(undefined, 3)).toBe(asSprite('Bob says goodbye'));
});

test("frames: it plays alice's part, digit for digit", async () => {
  const { player, project, exchange } = await impersonate('alice says hello');
  project.call('announce ourselves');
  expect(await exchange(undefined, 1)).toBe(asSprite('alice says hello'));
  await exchange();
  project.variable('hello at').value = Infinity;
  expect(await exchange('Bob greets her', 2)).toBe(asSprite('she answers'));
  const status = player.send('bob', 'Wazzup!');
  expect(await exchange(undefined, 3)).toBe(frameOf('she sends Wazzup!').value);
  await exchange('Bob acknowledges it');
  expect(status()).toBe('delivered');
  project.variable('own frame at').value = -100;
  expect(await exchange(undefined, 4)).toBe(frameOf('a heartbeat').value);
  await exchange('Bob says goodbye');
  expect(project.read('users')).toEqual([]);
});

test('frames: one with any digit changed, or a dot for a zero, is ignored', async () => {
  const { project } = await impersonate('Bob greets her');
  const { value } = frameOf('alice says hello');
  [...value].forEach((digit, at) => {
    for (const wrong of digit === '0' ? ['1', '.'] : [(Number(digit) + 1) % 10]) {
      project.call('look at lane %s holding %s', 1, value.slice(0, at) + wrong + value.slice(at + 1));
    }
  });
  expect(project.read('peer alias')).toEqual([]);
  project.call('look at lane %s holding %s', 1, value);
  expect(project.read('peer alias')).toEqual(['1234']);
});
