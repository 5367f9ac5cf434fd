import { openWrapping } from '../../protocol/wire/frame.ts';
import { encodeRecord } from '../../protocol/wire/records.ts';
import { names, World } from '../sim/world.ts';

/** A writer and its readers, listed and at rest. Each reader's `inbox` is all that it has been sent. */
export async function room(readerCount, { faults, secret, ...options } = {}) {
  const world = new World(options);
  const [writer, ...others] = await world.joinAll(names(readerCount + 1), { secret });
  const readers = others.map(listening);
  await world.run(1500);
  if (faults) world.setFaults(faults);
  writer.writes.length = 0;
  return { world, writer, readers };
}

export function listening(machine) {
  const inbox = [];
  machine.peer.on('message', ({ data }) => inbox.push(data));
  return Object.assign(machine, { inbox });
}

export const inboxesOf = (readers) => readers.map(({ inbox }) => inbox);
export const codesOf = (outcomes) => outcomes.map(({ ok, error }) => (ok ? 'ok' : error.code));
export const recordsIn = ({ value }) => openWrapping.unwrap(value).records ?? [];
export const recordsOf = (machine, type) =>
  machine.writes.flatMap(recordsIn).filter((record) => record.type === type);

/** How many times over that many random bytes were written. */
export function timesWritten(machine, byteCount) {
  const records = ['data', 'piece', 'parity'].flatMap((type) => recordsOf(machine, type));
  return records.reduce((sum, { digits }) => sum + digits.length, 0) / ((byteCount * 53) / 22);
}

export async function timed(world, promise) {
  const startMs = world.nowMs;
  await world.settle(promise);
  return world.nowMs - startMs;
}

/** Makes a reader miss each frame that `isMissed` picks by its records. */
export function missFrames(machine, isMissed) {
  machine.filterText = (text, deliver) => {
    for (const line of text.split('\n').filter(Boolean))
      if (!isMissed(recordsIn(JSON.parse(line)))) deliver(line);
  };
}

/** Rewrites what `viewer` hears from these peers, so that they announce no more than a project in blocks would. */
export function seeAsBlocks(viewer, machines) {
  const weaken = (record) => ({ ...record, reads: 0, limitBytes: 2048, readsPieces: 1, readsLanes: 0 });
  viewer.filterText = (text, deliver) => {
    for (const line of text.split('\n').filter(Boolean)) {
      const update = JSON.parse(line);
      const records = recordsIn(update);
      if (machines.some(({ peer }) => records.some(({ id }) => id === peer.id)))
        update.value = openWrapping.wrap(
          update.value.slice(1, 6) + records.map(weaken).map(encodeRecord).join(''),
        );
      deliver(JSON.stringify(update));
    }
  };
}
