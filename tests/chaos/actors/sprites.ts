import { PERFECT_NETWORK } from '../../../simulator/network-settings.ts';
import type { BlocksPlayer } from '../../scratch/players.ts';
import { pick } from '../../sim/random.ts';
import type { History } from '../history.ts';
import { LibraryPeer, Participant } from '../participant.ts';
import type { Conditions } from '../plan.ts';
import type { Actor, Tick } from './actor.ts';
import { Messages, type Sent } from './messages.ts';

const MOST_SPRITES = 2;
const LOOK_EVERY_MS = 100;

/** The starter project in the real scratch-vm, in a page that reconnects as Scratch's does. */
class Sprite extends Participant {
  /** A message waits in its inbox until the scripts for the one before have run. */
  readonly readsAtOnce = false;
  isDead = false;
  readonly #awaited = new Map<Sent, () => string>();

  constructor(
    readonly name: string,
    readonly player: BlocksPlayer,
    readonly messages: Messages,
  ) {
    super();
    this.#look();
  }

  get id() {
    return String(this.player.id);
  }

  get listedIds() {
    return this.player.userIds;
  }

  send(sent: Sent) {
    this.messages.sent.push(sent);
    this.#awaited.set(sent, this.player.send(sent.to.id, sent.data as string));
  }

  #look() {
    const { project, received } = this.player;
    const { world } = this.messages.history;
    for (const { from, text } of received.splice(0)) this.messages.noteArrival(this, from, text);
    for (const [sent, statusOf] of this.#awaited) {
      const message = statusOf();
      if (message === 'waiting') continue;
      const delivery = ({ 'not sent': 'not-sent', unknown: 'unknown' } as const)[message.split(':')[0]];
      sent.outcome = {
        atMs: world.nowMs,
        error: message === 'delivered' ? undefined : { message, delivery },
      };
      this.#awaited.delete(sent);
    }
    if (this.isDead) return;
    if (!project.isOnline && world.random() < 0.1) project.connect();
    world.clock.after(LOOK_EVERY_MS, () => this.#look());
  }
}

/** Projects come, trade text with peers and with each other, and are frozen, cut off or closed. */
export class Sprites implements Actor {
  static chance = ({ link, secret }: Conditions) => (link === 'lanes' && !secret ? 0.5 : 0);
  readonly #sprites: Sprite[] = [];

  constructor(readonly history: History) {}

  async act({ chosen, conditions, happens }: Tick) {
    const { random } = this.history.world;
    const living = this.#sprites.filter(({ isDead }) => !isDead);
    if (living.length < MOST_SPRITES && happens(living.length === 0 ? 1 : 0.1)) await this.#open();
    const awake = living.filter((sprite) => sprite.id && !this.#isFrozen(sprite));
    const sprite = pick(awake, random);
    if (!sprite) return;
    const listed = this.history.find(pick(sprite.listedIds, random));
    if (listed && happens(conditions.sendsPerSecond / 4)) this.#send(sprite, listed);
    if (happens(conditions.sendsPerSecond / 4)) this.#send(chosen, sprite);
    if (happens(conditions.incidentsPerSecond / 2)) this.#upset(sprite);
  }

  heal() {
    for (const { project } of this.#sprites.map(({ player }) => player)) {
      project.computer.network.change(PERFECT_NETWORK);
      // Blocks cannot replace a socket that has stalled. The browser does, in the end.
      project.connect();
    }
  }

  actAfterHealing() {
    for (const sprite of this.#sprites.filter(({ isDead }) => !isDead)) {
      const others = this.history.living.filter((other) => other !== sprite);
      const other = pick(others, this.history.world.random);
      if (!other) continue;
      this.#send(sprite, other, true);
      this.#send(other, sprite, true);
    }
  }

  get #messages() {
    return this.history.actor(Messages) as Messages;
  }

  #isFrozen({ wakesAtMs }: Sprite) {
    return wakesAtMs.some((atMs) => atMs >= this.history.world.nowMs);
  }

  async #open() {
    // The VM takes a second to load, and most runs have no need of it.
    const { addBlocks } = await import('../../scratch/players.ts');
    const name = `blocks${this.#sprites.length + 1}`;
    const sprite = new Sprite(name, await addBlocks(this.history.world, name), this.#messages);
    this.#sprites.push(sprite);
    this.history.participants.push(sprite);
  }

  #send(from: Participant, to: Participant, mustSucceed = false) {
    const data = `${this.#messages.sent.length}: ${'Wazzup! '.repeat(40 * this.history.world.random() ** 4)}`;
    const sent = { to, data, mustSucceed, atMs: this.history.world.nowMs };
    if (from instanceof LibraryPeer) void this.#messages.send({ ...sent, from });
    else (from as Sprite).send({ ...sent, from });
  }

  #upset(sprite: Sprite) {
    const { world } = this.history;
    const { project } = sprite.player;
    const durationMs = 15_000 * world.random() ** 2;
    const upsets = {
      frozen() {
        sprite.wakesAtMs.push(world.nowMs + durationMs);
        project.freeze(durationMs);
      },
      'cut off'() {
        project.computer.network.cut = pick(['in', 'out', 'both'] as const, world.random);
        world.clock.after(durationMs, () => project.computer.network.heal());
      },
      closed() {
        project.kill();
        sprite.isDead = true;
        sprite.endedAtMs = world.nowMs;
      },
    };
    const [how, upset] = pick(Object.entries(upsets), world.random);
    this.history.note(`${sprite.label} is ${how}`);
    upset();
  }
}
