import type { Peer } from '../../client/types.ts';
import { type BuzzerGame, buzzerBot, joinBuzzer } from '../../games/index.ts';

export interface BotPeers {
  /** The peer for the bot with this number, joined or not, or `undefined` if there are no more. */
  get(index: number): Peer | undefined;
  release(peer: Peer, leavingGame: Promise<void> | undefined): Promise<void> | undefined;
}

/** The bots that one player has brought to a table. They leave when that player does. */
export class BotPlayers {
  readonly #peers: BotPeers;
  readonly #table: string | undefined;
  readonly #bots: { peer: Peer; game?: BuzzerGame }[] = [];

  constructor(peers: BotPeers, table?: string) {
    this.#peers = peers;
    this.#table = table;
  }

  get count(): number {
    return this.#bots.length;
  }

  async add(): Promise<void> {
    const peer = this.#peers.get(this.#bots.length);
    if (!peer) throw new Error('There are no more bots.');
    const bot: { peer: Peer; game?: BuzzerGame } = { peer };
    this.#bots.push(bot);
    await peer.join();
    if (!this.#bots.includes(bot)) return;
    bot.game = joinBuzzer(peer, { table: this.#table });
    buzzerBot(bot.game);
  }

  async dismiss(): Promise<void> {
    await Promise.all(this.#bots.splice(0).map(({ peer, game }) => this.#peers.release(peer, game?.leave())));
  }
}
