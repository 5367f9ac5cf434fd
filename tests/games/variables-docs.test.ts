import { expect, test } from 'vitest';
import { sharedVariables } from '../../peer/games/index.ts';
import { makeEntry } from '../../protocol/variables/entry.ts';
import { VARIABLE_KINDS } from '../../protocol/variables/records.ts';
import { Store } from '../../protocol/variables/store.ts';
import { decodeRecords, encodeRecord, registerKinds } from '../../protocol/wire/records.ts';
import { World } from '../sim/world.ts';
import { firstBlock } from './support/documented-game.ts';

test('the example in docs/games.md runs, and two who run it agree who came first', async () => {
  const AsyncFunction = (async () => {}).constructor;
  const run = AsyncFunction('sharedVariables', 'peer', 'console', firstBlock('games.md', 'Shared variables'));
  const world = new World();
  const machines = await world.joinAll(['ada', 'bob']);
  const logs = [[], []];
  const consoleOf = (at) => ({ log: (line) => logs[at].push(line) });
  await world.settle(Promise.all(machines.map(({ peer }, at) => run(sharedVariables, peer, consoleOf(at)))));
  const first = sharedVariables(machines[0].peer).get('came first');
  const lines = [`${first} came first`, `${first} set came first to ${first}`, `${first} set door to open`];
  expect(logs.map((log) => log.sort())).toEqual([lines, lines]);
});

test('the vectors in docs/protocol-variables.md are what we write and read', () => {
  const { entries, records } = JSON.parse(firstBlock('protocol-variables.md', 'Test vectors'));
  const store = new Store();
  registerKinds(VARIABLE_KINDS);
  for (const { fields, ...expected } of entries) {
    expect(makeEntry(fields)).toMatchObject(expected);
    store.put(makeEntry(fields), 0);
  }
  for (const { record, digits } of records) {
    expect([encodeRecord(record), decodeRecords(digits)]).toEqual([digits, [record]]);
    if (record.type === 'variable-summary') expect(store.groupSums(record.cut)).toEqual(record.sums);
  }
});
