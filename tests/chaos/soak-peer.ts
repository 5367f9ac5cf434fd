import { crc32 } from 'node:zlib';
import { createPeer } from '../../peer/index.ts';
import { pick, randomBytes, seededRandom } from '../sim/random.ts';

// One process of the soak. It tells its parent what it sends and gets, and the parent does the judging.
const { seed, ...options } = JSON.parse(process.argv[2]);
const random = seededRandom(seed);
const peer = createPeer(options);
const tell = (news: object) => new Promise((resolve) => process.send?.({ id: peer.id, ...news }, resolve));

peer.on('message', ({ from, data }) => {
  const bytes = Buffer.from(data as Uint8Array);
  void tell({ type: 'got', from: from.id, serial: bytes.readUInt32BE(), crc: crc32(bytes) });
});

let serial = 0;
let isSending = true;
async function sendOne(to = pick(peer.users, random)) {
  if (!to) return;
  const bytes = Buffer.from(randomBytes(4 + Math.floor(400 * random() ** 4), random));
  const own = ++serial;
  bytes.writeUInt32BE(own);
  void tell({ type: 'sent', to: to.id, serial: own, crc: crc32(bytes) });
  const delivery = await peer.send(to, bytes).then(
    () => 'confirmed',
    (error) => error.delivery,
  );
  await tell({ type: 'settled', serial: own, delivery });
  return delivery;
}

process.on('disconnect', () => process.exit());
process.on('message', async (order) => {
  isSending = false;
  if (order !== 'report') return;
  const fresh = await Promise.all(peer.users.map((user) => sendOne(user)));
  await tell({
    type: 'report',
    users: peer.users.map(({ id }) => id),
    fresh,
    rssMiB: process.memoryUsage.rss() / 2 ** 20,
  });
});
setInterval(() => isSending && void sendOne(), options.link === 'lanes' ? 300 : 8000);
while (
  !(await peer.join().then(
    () => true,
    () => false,
  ))
)
  await new Promise((resolve) => setTimeout(resolve, 1000));
