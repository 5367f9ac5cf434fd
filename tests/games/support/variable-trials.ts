import { sharedVariables } from '../../../peer/games/index.ts';
import { pick } from '../../sim/random.ts';
import { names, World } from '../../sim/world.ts';

export const contentsOf = (shared) =>
  JSON.stringify(
    shared
      .names()
      .sort()
      .map((name) => [name, shared.get(name)]),
  );

/** Peers who all use shared variables, in a simulated world. */
export class SharingRoom {
  readonly world: World;
  readonly players = [];

  constructor(readonly options = {}) {
    this.world = new World(options);
  }

  static async of(count: number, options = {}) {
    const room = new SharingRoom(options);
    await room.join(...names(count));
    await room.world.runUntil(() => room.players.every(({ peer }) => peer.users.length === count - 1));
    return room;
  }

  get living() {
    return this.players.filter(({ machine, peer }) => !machine.isDead && peer.status.state !== 'closed');
  }

  /** It starts to join, and is not ready yet. */
  add(name: string, options = {}) {
    const machine = this.world.add(name, { secret: this.options.secret, ...options });
    machine.recordsWrites = false;
    const { peer } = machine;
    const player = { machine, peer, shared: sharedVariables(peer), changes: [] };
    if (!this.options.isLong) player.shared.on('change', (change) => player.changes.push(change));
    peer.join().catch(() => {});
    this.players.push(player);
    return player;
  }

  async join(...playerNames: string[]) {
    const players = playerNames.map((name) => this.add(name));
    await this.all(players.map(({ shared }) => shared.ready));
    return players;
  }

  all(promises, limitMs = 600_000) {
    return this.world.settle(Promise.all(promises), limitMs);
  }

  /** Resolves with the time that it took, to the next quarter of a second. */
  async agree(players = this.living, limitMs = 300_000) {
    const startMs = this.world.nowMs;
    while (new Set(players.map(({ shared }) => contentsOf(shared))).size > 1) {
      if (this.world.nowMs > startMs + limitMs) throw new Error('The copies still differ.');
      await this.world.run(250);
    }
    return this.world.nowMs - startMs;
  }

  async fill({ shared }, count: number) {
    const { random } = this.world;
    const values = Array.from({ length: count }, () => Math.floor(1000 * random()));
    await this.all(values.map((value, index) => shared.set(`tile ${index}`, value)));
    await this.agree();
  }

  /** How long one change takes to reach everyone. */
  async timeChange(value: number) {
    pick(this.living, this.world.random).shared.set('door', value);
    const waiting = new Set(this.living);
    return this.world.runUntil(() => {
      for (const player of waiting) if (player.shared.get('door') === value) waiting.delete(player);
      return waiting.size === 0;
    });
  }

  /** `dying` peers are killed at random moments of the race, half of them claimants. */
  async race(name: string, claimantCount: number, dying = 0) {
    const { world } = this;
    const ready = this.living.filter(({ shared }) => shared.isReady);
    const claimants = ready
      .map((player) => ({ player, order: world.random() }))
      .sort((a, b) => a.order - b.order)
      .slice(0, claimantCount)
      .map(({ player }) => player);
    const winners = [];
    const waiting = new Set(claimants);
    for (const claimant of claimants) {
      claimant.peer.clock.after(100 * world.random(), async () => {
        if (await claimant.shared.claim(name, claimant.peer.id)) winners.push(claimant);
        waiting.delete(claimant);
      });
    }
    for (let count = 0; count < dying; count++) {
      const victim = pick(world.random() < 0.5 ? claimants : ready, world.random);
      world.clock.after(800 * world.random(), () => victim.machine.kill());
    }
    const isOver = () => [...waiting].every(({ machine }) => machine.isDead);
    return { claimants, winners, durationMs: await world.runUntil(isOver, 600_000) };
  }
}
