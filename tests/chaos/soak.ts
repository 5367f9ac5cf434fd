import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { startCloudServer } from '../../cloud-server/index.ts';
import { pick, seededRandom } from '../sim/random.ts';
import { NO_FAULTS } from './plan.ts';

// Real processes and real sockets, killed, paused and cut off for some minutes, and then checked.
const { values } = parseArgs({ options: { minutes: { type: 'string', default: '20' } } });
const ROOMS = [
  { link: 'lanes', size: 5 },
  { link: 'lanes', room: '3', secret: 'open sesame', size: 3 },
  { link: 'classic', size: 3 },
];
const faults = {
  loss: 0.1,
  repeat: 0.05,
  damage: 0.02,
  reorder: 0.05,
  drop: 0.001,
  stall: 0.0005,
  missingSnapshot: 0.2,
};
const AFTERMATH_MS = 75_000;

const random = seededRandom(1);
let cloud = await startCloudServer({ port: 0, faults });
const port = Number(new URL(cloud.url).port);
const sent = new Map<string, { from: string; to: string; crc: number; delivery?: string }>();
const arrivals: { key: string; by: string; crc: number }[] = [];
const newestByPair = new Map<string, number>();
const problems: string[] = [];
const incidents = { kills: 0, pauses: 0, restarts: 0 };

function record({ type, id, from, to, serial, crc, delivery }) {
  if (type === 'sent') sent.set(`${id}:${serial}`, { from: id, to, crc });
  if (type === 'settled') Object.assign(sent.get(`${id}:${serial}`) ?? {}, { delivery });
  if (type !== 'got') return;
  if (serial <= (newestByPair.get(from + id) ?? 0))
    problems.push(`${from}:${serial} came twice or out of order`);
  newestByPair.set(from + id, serial);
  arrivals.push({ key: `${from}:${serial}`, by: id, crc });
}

function start(options: object): ChildProcess {
  const settings = { ...options, url: cloud.url, seed: Math.floor(random() * 2 ** 31) };
  const child = fork(new URL('soak-peer.ts', import.meta.url), [JSON.stringify(settings)]).on(
    'message',
    record,
  );
  return child.on(
    'exit',
    (code, signal) => signal === 'SIGKILL' || problems.push(`a peer exited with ${code}`),
  );
}

const seats = ROOMS.flatMap(({ size, ...room }, roomIndex) =>
  Array.from({ length: size }, (_, index) => {
    const options = { ...room, name: `peer${index}` };
    return { roomIndex, options, child: start(options) };
  }),
);

for (const endMs = performance.now() + Number(values.minutes) * 60_000; performance.now() < endMs; ) {
  await sleep(20_000 * random());
  const [seat, chance] = [pick(seats, random), random()];
  if (chance < 0.5) {
    incidents.kills++;
    seat.child.kill('SIGKILL');
    seat.child = start(seat.options);
  } else if (chance < 0.9) {
    incidents.pauses++;
    seat.child.kill('SIGSTOP');
    await sleep(15_000 * random());
    seat.child.kill('SIGCONT');
  } else {
    incidents.restarts++;
    await cloud.close();
    await sleep(8000 * random());
    cloud = await startCloudServer({ port, faults });
  }
}

cloud.setFaults(NO_FAULTS);
for (const { child } of seats) child.send('rest');
await sleep(AFTERMATH_MS);
const reports = await Promise.all(
  seats.map(async ({ child, roomIndex }) => {
    const report = new Promise<object>((resolve) =>
      child.on('message', (news) => news.type === 'report' && resolve(news)),
    );
    child.send('report');
    return { roomIndex, ...(await report) };
  }),
);
for (const { child } of seats) child.kill('SIGKILL');
await Promise.all(seats.map(({ child }) => once(child, 'close')));
await cloud.close();

const survivors = new Set(reports.map(({ id }) => id));
for (const { id, roomIndex, users, fresh } of reports) {
  const others = reports
    .filter((other) => other.roomIndex === roomIndex && other.id !== id)
    .map((other) => other.id);
  if (String(users.toSorted()) !== String(others.toSorted())) problems.push(`${id} has the wrong list`);
  if (fresh.some((delivery) => delivery !== 'confirmed')) problems.push(`a fresh send from ${id} failed`);
}
for (const { key, by, crc } of arrivals) {
  const message = sent.get(key);
  if (message?.to !== by || message.crc !== crc || message.delivery === 'not-sent')
    problems.push(`${key} should not have arrived so`);
}
const arrived = new Set(arrivals.map(({ key }) => key));
for (const [key, { from, delivery }] of sent) {
  if (delivery === 'confirmed' && !arrived.has(key)) problems.push(`${key} was confirmed, but never arrived`);
  if (!delivery && survivors.has(from)) problems.push(`${key} never settled`);
}
const largestRssMiB = Math.round(Math.max(...reports.map(({ rssMiB }) => rssMiB)));
console.log({ sent: sent.size, arrived: arrived.size, ...incidents, largestRssMiB, problems });
process.exitCode = problems.length > 0 ? 1 : 0;
