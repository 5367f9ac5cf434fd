import type { Data } from '../../peer/index.ts';
import { pick, randomBytes } from '../sim/random.ts';
import type { Machine } from '../sim/world.ts';
import type { History, Sent } from './history.ts';

/** A peer with a small application, which notes everything in the history. */
export function startPeer(history: History, name: string): Machine {
  const { world, plan } = history;
  const machine = world.add(name, {
    secret: plan.secret,
    clockOffsetMs: world.random() * 12 * 3_600_000,
    driftPpm: world.random() * 200 - 100,
  });
  const { peer } = machine;
  const receive = (data, from) => history.received.push({ by: machine, from, data, atMs: world.nowMs });
  peer.on('message', ({ from, data }) => receive(data, from));
  peer.handle('echo', (data, { from }) => receive(data, from) && data);
  peer.on('join', (user) => history.listings.push({ by: machine, user, atMs: world.nowMs }));
  peer.on('state', ({ from, data }) => history.states.push({ by: machine, from, serial: data[0] }));
  const join = () =>
    peer.join().catch((error) => {
      if (error.code === 'unreachable' || error.code === 'offline') peer.clock.after(1000, join);
      else if (error.code !== 'closed') throw error;
    });
  void join();
  return machine;
}

/** No two are alike, so that each can be traced. */
function makeData(serial: number, random: () => number): Data {
  const size = Math.floor(random() < 0.85 ? 40 * random() : 700 * random());
  return pick<() => Data>(
    [
      () => `${serial}: ${'Wazzup! é'.repeat(size / 9)}`,
      () => ({ serial, squares: [...randomBytes(size / 4, random)] }),
      () => new Uint8Array([serial >> 8, serial & 0xff, ...randomBytes(size, random)]),
    ],
    random,
  )();
}

export function send(history: History, from: Machine, to: Machine, isFresh = false): void {
  const { world } = history;
  const data = makeData(history.sent.length, world.random);
  const sent: Sent = { from, to, data, isRequest: world.random() < 0.15, isFresh };
  const options = !isFresh && world.random() < 0.1 ? { timeoutMs: 1500 * world.random() } : {};
  history.sent.push(sent);
  const { id } = to.peer;
  void (
    sent.isRequest ? from.peer.request(id, 'echo', data, options) : from.peer.send(id, data, options)
  ).then(
    (answer) => {
      sent.outcome = { atMs: world.nowMs, answer };
    },
    (error) => {
      sent.outcome = { atMs: world.nowMs, error };
    },
  );
}

export function setState(history: History, machine: Machine): void {
  const { random } = history.world;
  const serial = (history.lastStateSet.get(machine) ?? 0) + 1;
  history.lastStateSet.set(machine, serial);
  machine.peer.setState([serial, ...randomBytes(random() < 0.9 ? 2 : 120, random)]);
}
