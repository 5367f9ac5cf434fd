import type { Peer } from '../../peer/index.ts';

const MOVE_MS = 50;

/** Every peer sets a new state 20 times a second. Counts what each gets from each other. */
export function keepMoving(peers: Peer[], random: () => number) {
  const counts = peers.map(() => new Map<string, number>());
  let isStopped = false;
  peers.forEach((peer, index) => {
    const heard = counts[index];
    peer.on('state', ({ from }) => heard.set(from.id, (heard.get(from.id) ?? 0) + 1));
    let step = 0;
    const move = () => {
      if (isStopped) return;
      peer.setState({ x: step++, y: index });
      peer.clock.after(MOVE_MS, move);
    };
    peer.clock.after(2 * MOVE_MS * random(), move);
  });
  return {
    restartCount() {
      for (const heard of counts) heard.clear();
    },
    /** For each reader and writer, the states since the count began. */
    between: (readers = peers, writers = peers) =>
      readers.flatMap((reader) =>
        writers
          .filter((writer) => writer !== reader)
          .map(({ id }) => counts[peers.indexOf(reader)].get(id) ?? 0),
      ),
    stop() {
      isStopped = true;
    },
  };
}

/** Each sender sends to someone at random about once in `everyMs`, and notes how long confirmation takes. */
export function keepChatting(senders: Peer[], recipients: Peer[], everyMs: number, random: () => number) {
  const chat = { delaysMs: [] as number[], failed: 0, stop };
  const sends: Promise<unknown>[] = [];
  let isStopped = false;
  for (const peer of recipients) peer.on('message', () => {});
  for (const peer of senders) {
    const others = recipients.filter((other) => other !== peer);
    const send = () => {
      if (isStopped) return;
      const startMs = peer.clock.now();
      const sent = peer.send(others[Math.floor(random() * others.length)].id, 'Wazzup!');
      sends.push(
        sent.then(
          () => chat.delaysMs.push(peer.clock.now() - startMs),
          () => chat.failed++,
        ),
      );
      peer.clock.after(2 * everyMs * random(), send);
    };
    peer.clock.after(everyMs * random(), send);
  }
  function stop() {
    isStopped = true;
    return Promise.all(sends);
  }
  return chat;
}
