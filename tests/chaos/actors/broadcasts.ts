import type { Outcome, SendOptions, User } from '../../../peer/index.ts';
import type { History } from '../history.ts';
import type { LibraryPeer } from '../participant.ts';
import type { Actor, Tick } from './actor.ts';
import { Messages, makeData, type Sent } from './messages.ts';

export interface Broadcast {
  from: LibraryPeer;
  /** Who was listed when it was made. */
  users: readonly User[];
  /** Also in the record of messages, whose checkers judge order, repeats and addressees. */
  copies: Sent[];
  canTimeOut: boolean;
  outcomes?: Outcome[];
  error?: Error;
}

/** Broadcasts, and sends to several, among the same peers' other messages. */
export class Broadcasts implements Actor {
  static chance = () => 0.6;
  readonly made: Broadcast[] = [];

  constructor(readonly history: History) {}

  act({ chosen: from, conditions, happens }: Tick) {
    const { random } = this.history.world;
    if (!from.maySend || !happens(conditions.sendsPerSecond / 3)) return;
    for (let burst = random() < 0.15 ? 4 : 1; burst > 0; burst--) {
      const options = random() < 0.1 ? { timeoutMs: 1500 * random() } : {};
      const some = from.peer.users.filter(() => random() < 0.6);
      if (random() < 0.3) this.#sendToSeveral(from, some, options);
      else this.broadcast(from, options, false);
      if (some[0] && random() < 0.3) this.#sendToSeveral(from, [some[0]], {});
    }
  }

  actAfterHealing() {
    const [from] = this.history.livingPeers;
    if (from) this.broadcast(from, {}, true);
  }

  broadcast(from: LibraryPeer, options: SendOptions, mustSucceed: boolean, text?: string) {
    const { users, away } = from.peer;
    const { data, copies, onProgress, settle } = this.#note(from, [...users, ...away], mustSucceed, text);
    const broadcast: Broadcast = { from, users, copies, canTimeOut: 'timeoutMs' in options };
    this.made.push(broadcast);
    from.peer.broadcast(data, { ...options, onProgress }).then(
      (outcomes) => {
        broadcast.outcomes = outcomes;
        settle(outcomes);
      },
      (error) => Object.assign(broadcast, { error }),
    );
  }

  #sendToSeveral(from: LibraryPeer, users: User[], options: SendOptions) {
    const { data, onProgress, settle } = this.#note(from, users, false);
    from.peer.send(users, data, { ...options, onProgress }).then(settle, (error) => settle(error.outcomes));
  }

  #note(from: LibraryPeer, users: User[], mustSucceed: boolean, text?: string) {
    const { history } = this;
    const { world } = history;
    const { sent } = history.actor(Messages) as Messages;
    const data = text ?? makeData(sent.length, world.random);
    const copies = users.map(({ id }): Sent => {
      const to = history.find(id);
      const isListed = to.canRead(data) && from.listedIds.includes(id);
      return { from, to, data, atMs: world.nowMs, mustSucceed: mustSucceed && isListed };
    });
    sent.push(...copies);
    const confirmedAtMs = new Map<string, number>();
    const onProgress = ({ to, stage }) => stage === 'confirmed' && confirmedAtMs.set(to.id, world.nowMs);
    const settle = (outcomes: Outcome[]) => {
      for (const copy of copies) {
        const { ok, error } = outcomes.find(({ to }) => to.id === copy.to.id) ?? {};
        // Without its code, since a broadcast rightly stops waiting for someone who is away.
        const failure = {
          message: error?.message ?? 'They were away.',
          delivery: error?.delivery ?? 'unknown',
        };
        copy.outcome = ok ? { atMs: confirmedAtMs.get(copy.to.id) } : { atMs: world.nowMs, error: failure };
      }
    };
    return { data, copies, onProgress, settle };
  }
}
