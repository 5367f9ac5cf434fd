import type { Peer } from '../../peer/index.ts';

const MOVE_MS = 50;

/** Peers that each set a new state 20 times a second, and count what they get from each other. */
export class Movers {
  readonly peers: Peer[] = [];
  readonly #counts = new Map<Peer, Map<string, number>>();
  readonly #random: () => number;
  #isStopped = false;

  constructor(random: () => number) {
    this.#random = random;
  }

  add(peer: Peer) {
    const heard = new Map<string, number>();
    const y = this.peers.push(peer);
    this.#counts.set(peer, heard);
    peer.on('state', ({ from }) => heard.set(from.id, (heard.get(from.id) ?? 0) + 1));
    let x = 0;
    const move = () => {
      if (this.#isStopped || peer.status.state === 'closed') return;
      peer.setState({ x: x++, y });
      peer.clock.after(MOVE_MS, move);
    };
    peer.clock.after(2 * MOVE_MS * this.#random(), move);
  }

  restartCount() {
    for (const heard of this.#counts.values()) heard.clear();
  }

  /** For each reader and writer, the states since the count began. */
  between(readers = this.peers, writers = this.peers): number[] {
    return readers.flatMap((reader) =>
      writers.filter((writer) => writer !== reader).map(({ id }) => this.#counts.get(reader).get(id) ?? 0),
    );
  }

  stop() {
    this.#isStopped = true;
  }
}

/** Each sender sends to someone at random about once in `everyMs`, and notes how long confirmation takes. */
export function keepChatting(senders: Peer[], recipients: Peer[], everyMs: number, random: () => number) {
  const chat = { delaysMs: [] as number[], failed: 0, stop, p95Ms };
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
  /** A send that failed counts as taking for ever. */
  function p95Ms() {
    const all = [...chat.delaysMs.toSorted((a, b) => a - b), ...Array(chat.failed).fill(Infinity)];
    return all[Math.ceil(0.95 * all.length) - 1];
  }
  function stop() {
    isStopped = true;
    return Promise.all(sends);
  }
  return chat;
}
