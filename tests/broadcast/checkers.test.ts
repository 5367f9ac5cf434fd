import { afterEach, expect, test, vi } from 'vitest';
import { Deliveries } from '../../peer/client/deliveries.ts';
import { Sends } from '../../peer/client/sends.ts';
import { PieceReader } from '../../protocol/broadcast/piece-reader.ts';
import { Broadcasts } from '../chaos/actors/broadcasts.ts';
import { Messages } from '../chaos/actors/messages.ts';
import { Presence } from '../chaos/actors/presence.ts';
import { NO_FAULTS, planFor } from '../chaos/plan.ts';
import { runChaos } from '../chaos/run.ts';

afterEach(() => void vi.restoreAllMocks());

async function faultsFound() {
  const calm = {
    profile: 'scratch',
    secret: undefined,
    incidentsPerSecond: 0,
    network: {},
    faults: NO_FAULTS,
  };
  const plan = {
    ...planFor(2),
    ...calm,
    peers: 5,
    stormMs: 25_000,
    sendsPerSecond: 4,
    actors: [Messages, Presence, Broadcasts],
  };
  const outage = (machine, world) =>
    machine.peer.name === 'peer1' && world.clock.after(3000, () => machine.pause(20_000));
  return (await runChaos(plan, outage)).faults.join('\n');
}

test('the story that the checkers are tried on has no fault of its own', async () => {
  expect(await faultsFound()).toBe('');
});

test('they notice a broadcast that is dropped for someone who is away', async () => {
  vi.spyOn(Sends.prototype, 'orphan').mockImplementation(function (pending) {
    this.cancel(pending, 'peer-left', '');
  });
  expect(await faultsFound()).toMatch(/never reached peer1/);
});

test('they notice outcomes for users who were not listed', async () => {
  const { toEveryone } = Deliveries.prototype;
  vi.spyOn(Deliveries.prototype, 'toEveryone').mockImplementation(function (here, away, ...rest) {
    return toEveryone.call(this, [...here, ...away], [], ...rest);
  });
  expect(await faultsFound()).toMatch(/outcomes for the wrong users/);
});

test('they notice a reader who takes a piece in two places', async () => {
  const { handleRecords } = PieceReader.prototype;
  vi.spyOn(PieceReader.prototype, 'handleRecords').mockImplementation(function (records, ...rest) {
    const confuse = (record) => (record.type === 'piece' ? { ...record, index: record.index + 1 } : record);
    handleRecords.call(
      this,
      records.flatMap((record) => [record, confuse(record)]),
      ...rest,
    );
  });
  expect(await faultsFound()).toMatch(/arrived twice|never sent it/);
});
