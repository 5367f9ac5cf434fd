import type { CloudpostError, Data, SendOptions } from '../../../peer/index.ts';
import { pick, randomBytes } from '../../sim/random.ts';
import type { History } from '../history.ts';
import { LibraryPeer, type Participant } from '../participant.ts';
import type { Actor, Tick } from './actor.ts';

export interface Sent {
  from: Participant;
  to: Participant;
  data: Data;
  atMs: number;
  isRequest?: boolean;
  /** Made when no fault could excuse its failure. */
  mustSucceed?: boolean;
  /** It was for everyone, which may not have included this recipient. */
  isOptional?: boolean;
  outcome?: { atMs: number; error?: Pick<CloudpostError, 'message' | 'delivery' | 'code'>; answer?: Data };
}

/** No two are alike, so that each can be traced. */
export function makeData(serial: number, random: () => number): Data {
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

/** Sends messages and requests of all kinds and sizes. Other actors may add theirs to its record. */
export class Messages implements Actor {
  static chance = () => 1;
  readonly sent: Sent[] = [];
  readonly received: { by: Participant; fromId: string; data: Data; atMs: number }[] = [];

  constructor(readonly history: History) {}

  start(by: LibraryPeer) {
    by.peer.on('message', ({ from, data }) => this.noteArrival(by, from.id, data));
    by.peer.handle('echo', (data, { from }) => {
      this.noteArrival(by, from.id, data);
      return data;
    });
  }

  act({ chosen: from, conditions, happens }: Tick) {
    const { participants, world } = this.history;
    const to = this.history.find(pick(from.listedIds, world.random)) ?? pick(participants, world.random);
    if (!(to instanceof LibraryPeer) || to === from || !happens(conditions.sendsPerSecond)) return;
    for (let burst = world.random() < 0.1 ? 6 : 1; burst > 0; burst--)
      this.sendAnything(from, to, false, world.random() < 0.1 ? { timeoutMs: 1500 * world.random() } : {});
  }

  actAfterHealing() {
    const peers = this.history.livingPeers;
    if (peers.length < 2) return;
    for (const [index, from] of peers.entries())
      this.sendAnything(from, peers[(index + 1) % peers.length], true);
  }

  sendAnything(from: LibraryPeer, to: LibraryPeer, mustSucceed = false, options?: SendOptions) {
    const { random } = this.history.world;
    const data = makeData(this.sent.length, random);
    void this.send(
      { from, to, data, atMs: this.history.world.nowMs, isRequest: random() < 0.15, mustSucceed },
      options,
    );
  }

  /** Resolves once the outcome is noted, whatever that is. */
  async send(sent: Sent & { from: LibraryPeer }, options?: SendOptions) {
    const { from, to, data } = sent;
    this.sent.push(sent);
    const sending = sent.isRequest
      ? from.peer.request(to.id, 'echo', data, options)
      : from.peer.send(to.id, data, options);
    const result = await sending.then(
      (answer) => ({ answer }),
      (error) => ({ error }),
    );
    sent.outcome = { atMs: this.history.world.nowMs, ...result };
  }

  noteArrival(by: Participant, fromId: string, data: Data) {
    this.received.push({ by, fromId, data, atMs: this.history.world.nowMs });
  }
}
