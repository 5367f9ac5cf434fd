import { joinTable, type Rules, sharedClock, sharedMotion, sharedVariables } from '../../peer/games/index.ts';
import type { Peer } from '../../peer/index.ts';
import type { World } from '../../simulator/index.ts';
import { randomBytes } from '../sim/random.ts';
import { printable, wordName } from './inputs.ts';

export interface Room {
  world: World;
  peers: Peer[];
  /** A further peer, which has yet to join. */
  addPeer(): Peer;
}

export interface Job {
  name: string;
  /** The usual size. The job is also run at ten times this. */
  size: number;
  /** Returns the part that is timed. */
  prepare(room: Room, size: number): Promise<() => Promise<unknown>>;
}

const times = <Item>(count: number, make: (index: number) => Item) =>
  Array.from({ length: count }, (_, index) => make(index));

/** Resolves once `listen` has called back that many times, over all the sources. */
const hearAll = <Source>(
  sources: Source[],
  count: number,
  listen: (source: Source, tick: () => void) => void,
) =>
  Promise.all(
    sources.map((source) => {
      let left = count;
      return new Promise<void>((resolve) => listen(source, () => --left === 0 && resolve()));
    }),
  );

async function share({ world, peers }: Room) {
  const copies = peers.map(sharedVariables);
  await world.settle(Promise.all(copies.map(({ ready }) => ready)));
  await world.run(3000);
  const change = (names: string[], act: (name: string) => Promise<unknown>) =>
    Promise.all([hearAll(copies, names.length, (copy, tick) => copy.on('change', tick)), ...names.map(act)]);
  const namesOf = (count: number) => times(count, (index) => `${wordName(world.random)}'s pet ${index}`);
  const fill = (names: string[]) =>
    change(names, (name) =>
      copies[0].set(name, { age: Math.floor(20 * world.random()), fed: world.random() < 0.5 }),
    );
  return { copies, change, namesOf, fill };
}

const variableJobs: Job[] = [
  {
    name: 'Variables set at once, until all have them',
    size: 1000,
    async prepare(room, count) {
      const { fill, namesOf } = await share(room);
      return () => fill(namesOf(count));
    },
  },
  {
    name: 'Variables that a latecomer fetches',
    size: 1000,
    async prepare(room, count) {
      const { fill, namesOf } = await share(room);
      await room.world.settle(fill(namesOf(count)));
      await room.world.run(5000);
      const late = room.addPeer();
      return () => Promise.all([late.join(), sharedVariables(late).ready]);
    },
  },
  {
    name: 'Variables deleted at once',
    size: 1000,
    async prepare(room, count) {
      const { copies, change, fill, namesOf } = await share(room);
      const names = namesOf(count);
      await room.world.settle(fill(names));
      return () => change(names, (name) => copies[1].delete(name));
    },
  },
  {
    name: 'Variables among which one changes, 100 times in turn',
    size: 1000,
    async prepare(room, count) {
      const { copies, change, fill, namesOf } = await share(room);
      const names = namesOf(count);
      await room.world.settle(fill(names));
      await room.world.run(5000);
      return async () => {
        for (let turn = 0; turn < 100; turn++)
          await change([names[turn]], (name) => copies[turn % copies.length].set(name, turn));
      };
    },
  },
  {
    name: 'Random characters in each of 20 values',
    size: 100,
    async prepare(room, length) {
      const { copies, change, namesOf } = await share(room);
      return () => change(namesOf(20), (name) => copies[0].set(name, printable(length, room.world.random)));
    },
  },
  {
    name: 'Names that one peer claims at once',
    size: 20,
    async prepare(room, count) {
      const { copies, change, namesOf } = await share(room);
      return () => change(namesOf(count), (name) => copies[0].claim(name, 'mine'));
    },
  },
  {
    name: 'Names that all claim at once',
    size: 20,
    async prepare(room, count) {
      const { copies, change, namesOf } = await share(room);
      return () =>
        change(namesOf(count), (name) => Promise.all(copies.map((copy, at) => copy.claim(name, at))));
    },
  },
];

/** The state is the last move, and a text that no move changes. */
const notepad = (text = ''): Rules<{ last: unknown; text: string }, unknown> => ({
  seats: 2,
  initial: () => ({ last: null, text }),
  parseMove: (data) => data,
  parseState: (data) => data as { last: unknown; text: string },
  play: (state, last) => ({ ...state, last }),
});

async function sitDown({ world, peers }: Room, rules: ReturnType<typeof notepad>) {
  const tables = [];
  for (const peer of peers) {
    tables.push(joinTable(peer, 'pad', rules));
    await world.settle(tables.at(-1).ready);
  }
  await world.run(30_000);
  return tables;
}

const tableJobs: Job[] = [
  {
    name: 'Moves at a table, in turn',
    size: 100,
    async prepare(room, count) {
      const tables = await sitDown(room, notepad());
      return async () => {
        for (let move = 0; move < count; move++) await tables[move % 2].move(move);
      };
    },
  },
  {
    name: 'Random characters in each of 20 moves',
    size: 90,
    async prepare(room, length) {
      const tables = await sitDown(room, notepad());
      return async () => {
        for (let move = 0; move < 20; move++)
          await tables[move % 2].move(printable(length, room.world.random));
      };
    },
  },
  {
    name: 'Random characters in a state, as a latecomer enters',
    size: 1000,
    async prepare(room, length) {
      const rules = notepad(printable(length, room.world.random));
      await sitDown(room, rules);
      const late = room.addPeer();
      return () => Promise.all([late.join(), joinTable(late, 'pad', rules).ready]);
    },
  },
  {
    name: 'Random characters in a state, as the keeper leaves and a move is made',
    size: 1000,
    async prepare(room, length) {
      const rules = { ...notepad(printable(length, room.world.random)), seats: 4 };
      const [keeper, , mover] = await sitDown(room, rules);
      return () => keeper.leave().then(() => mover.move(1));
    },
  },
  {
    name: 'Tables that all enter at once, with a move at each',
    size: 3,
    async prepare({ world, peers }, count) {
      await world.settle(Promise.all(peers.map((peer) => sharedClock(peer).ready)));
      const enter = async (name: string) => {
        const tables = peers.map((peer) => joinTable(peer, name, { ...notepad(), seats: 4 }));
        await Promise.all(tables.map(({ ready }) => ready));
        await tables[1].move(1);
      };
      return () => Promise.all(times(count, (index) => enter(`table-${index}`)));
    },
  },
  {
    name: 'Tables that are open, during 100 moves at one of them',
    size: 3,
    async prepare(room, count) {
      for (const peer of room.peers) {
        times(count - 1, (index) => joinTable(peer, `table-${index}`, notepad()));
      }
      const tables = await sitDown(room, notepad());
      return async () => {
        for (let move = 0; move < 100; move++) await tables[move % 2].move(move);
      };
    },
  },
];

const timeJobs: Job[] = [
  {
    name: 'Alarms on the shared clock, over a minute',
    size: 1000,
    async prepare({ world, peers }, count) {
      const clock = sharedClock(peers[0]);
      await world.settle(clock.ready);
      const ring = (atMs: number) => new Promise<void>((resolve) => clock.at(atMs, resolve));
      return () => Promise.all(times(count, () => ring(clock.now() + 60_000 * world.random())));
    },
  },
  {
    name: 'Frames a second in which all set and get motion, for 20 s',
    size: 30,
    async prepare({ world, peers }, rate) {
      const glide = async (peer: Peer) => {
        const motion = sharedMotion(peer);
        for (let frame = 0; frame < 20 * rate; frame++) {
          motion.set({ x: 200 * Math.sin(frame / rate), y: 150 * Math.cos((3 * frame) / rate) });
          for (const { id } of peer.users) motion.get(id);
          await new Promise<void>((resolve) => world.clock.after(1000 / rate, resolve));
        }
      };
      return () => Promise.all(peers.map(glide));
    },
  },
];

const hearMessages = (readers: Peer[], count: number) =>
  hearAll(readers, count, (peer, tick) => peer.on('message', tick));
const scoreOf = ({ random }: World) => ({ name: wordName(random), score: Math.floor(10_000 * random()) });

const broadcastJobs: Job[] = [
  {
    name: 'Random bytes in a broadcast',
    size: 2000,
    async prepare({ world, peers: [writer, ...readers] }, byteCount) {
      return () =>
        Promise.all([hearMessages(readers, 1), writer.broadcast(randomBytes(byteCount, world.random))]);
    },
  },
  {
    name: 'Scores broadcast at once',
    size: 10,
    async prepare({ world, peers: [writer, ...readers] }, count) {
      return () =>
        Promise.all([hearMessages(readers, count), ...times(count, () => writer.broadcast(scoreOf(world)))]);
    },
  },
  {
    name: 'Seconds for which a reader missed ten scores a second, until it has caught up',
    size: 3,
    async prepare({ world, peers: [writer, reader] }, seconds) {
      let [sent, heard] = [0, 0];
      reader.on('message', () => heard++);
      const keepWriting = () => {
        sent++;
        void writer.broadcast(scoreOf(world));
        world.clock.after(100, keepWriting);
      };
      keepWriting();
      world.cut(reader, 'in');
      await world.run(1000 * seconds);
      world.heal(reader);
      return () => world.runUntil(() => heard >= sent - 3);
    },
  },
];

export const JOBS = [...variableJobs, ...tableJobs, ...timeJobs, ...broadcastJobs];
