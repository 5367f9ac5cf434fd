import { PERFECT_NETWORK } from '../../../simulator/network-settings.ts';
import { pick } from '../../sim/random.ts';
import type { History } from '../history.ts';
import { LibraryPeer, type Participant } from '../participant.ts';
import type { Conditions } from '../plan.ts';
import { Sprite } from '../sprite.ts';
import type { Actor, Tick } from './actor.ts';
import { Broadcasts } from './broadcasts.ts';
import { Messages, type Sent } from './messages.ts';

const MOST_SPRITES = 2;
const projectsByLanes = new Map<number | undefined, Uint8Array>();

/** What a status of the sprite's says, in the library's terms. */
function errorIn(message: string) {
  const delivery = ({ 'not sent': 'not-sent', unknown: 'unknown' } as const)[message.split(':')[0]];
  return { message, delivery, code: message.endsWith('did not answer') ? 'timeout' : 'peer-left' } as const;
}

/** Projects come, send, tell everyone and ask, and are frozen, cut off, closed or reloaded. */
export class Sprites implements Actor {
  static chance = ({ link, secret }: Conditions) => (link === 'lanes' && !secret ? 0.5 : 0);
  readonly #sprites: Sprite[] = [];
  readonly #tellings: { statusOf(): string; addCopy(to: Participant): void }[] = [];
  #reloadedName: string | undefined;

  constructor(readonly history: History) {}

  /** What a project has yet to tell everyone may reach a newcomer too. */
  start(newcomer: Participant) {
    for (const { statusOf, addCopy } of this.#tellings) if (statusOf() === 'waiting') addCopy(newcomer);
  }

  startSprite(sprite: Sprite) {
    this.start(sprite);
    sprite.keepLooking(() => {
      for (const { from, text } of sprite.player.received.splice(0))
        this.#messages.noteArrival(sprite, from, text);
    });
  }

  async act({ chosen, conditions, happens }: Tick) {
    const { random } = this.history.world;
    const living = this.#sprites.filter(({ isDead }) => !isDead);
    if (living.length < MOST_SPRITES && happens(living.length === 0 || this.#reloadedName ? 1 : 0.2))
      await this.#open();
    const sprite = pick(this.history.awakeSprites, random);
    if (!sprite) return;
    const known = this.history.find(pick([...sprite.listedIds, ...sprite.player.awayIds], random));
    if (known && happens(conditions.sendsPerSecond / 4)) this.#send(sprite, known);
    if (known && happens(0.1)) sprite.player.project.call('keep an eye on %s', known.id);
    if (happens(conditions.sendsPerSecond / 4)) this.#send(chosen, sprite);
    if (happens(conditions.sendsPerSecond / 8)) this.#tellEveryone(sprite);
    if (chosen.listedIds.includes(sprite.id) && chosen.maySend && happens(conditions.sendsPerSecond / 8))
      this.history.actor(Broadcasts)?.broadcast(chosen, {}, false, this.#makeText());
    if (known instanceof LibraryPeer && happens(conditions.sendsPerSecond / 8)) this.#ask(sprite, known);
    if (happens(conditions.incidentsPerSecond / 2)) this.#upset(sprite);
  }

  heal() {
    for (const { project } of this.#sprites.filter(({ isDead }) => !isDead).map(({ player }) => player)) {
      project.computer.network.change(PERFECT_NETWORK);
      // Blocks cannot replace a socket that has stalled. The browser does, in the end.
      project.connect();
    }
  }

  actAfterHealing() {
    for (const sprite of this.history.awakeSprites) {
      const others = this.history.living.filter((other) => other !== sprite);
      const other = pick(others, this.history.world.random);
      if (!other) continue;
      this.#send(sprite, other, true);
      this.#send(other, sprite, true);
      this.#tellEveryone(sprite, sprite.player.awayIds.length === 0);
      if (other instanceof LibraryPeer) this.#ask(sprite, other, true);
    }
  }

  get #messages() {
    return this.history.actor(Messages) as Messages;
  }

  async #open() {
    // The VM takes a second to load, and most runs have no need of it.
    const { addBlocks } = await import('../../scratch/players.ts');
    const { bareProject } = await import('../../scratch/bare-project.ts');
    const { PARTS } = await import('../../../peer/scratch/kit/sprite/parts.ts');
    const { world, fewLanes } = this.history;
    const lanes = this.#sprites.length % 2 === 0 ? fewLanes : undefined;
    const json = projectsByLanes.get(lanes) ?? bareProject({ parts: PARTS, lanes });
    projectsByLanes.set(lanes, json);
    const name = this.#reloadedName ?? `blocks${this.#sprites.length + 1}`;
    this.#reloadedName = undefined;
    const sprite = new Sprite(world, name, await addBlocks(world, name, { json }));
    this.#sprites.push(sprite);
    sprite.after(0, () => this.history.addSprite(sprite));
  }

  #makeText() {
    return `${this.#messages.sent.length}: ${'Wazzup! '.repeat(40 * this.history.world.random() ** 4)}`;
  }

  #send(from: Participant, to: Participant, mustSucceed = false) {
    const sent: Sent = { from, to, data: this.#makeText(), mustSucceed, atMs: this.history.world.nowMs };
    if (from instanceof LibraryPeer) void this.#messages.send({ ...sent, from });
    else this.#follow(from as Sprite, sent, (from as Sprite).player.send(to.id, sent.data as string));
  }

  /** Its one status says nothing about any one user, unless it is "delivered". */
  #tellEveryone(from: Sprite, mustSucceed = false) {
    const data = this.#makeText();
    const statusOf = from.player.tell(data);
    const addCopy = (to: Participant) => {
      const isOptional = !mustSucceed || !from.listedIds.includes(to.id);
      const sent = { from, to, data, atMs: from.world.nowMs, mustSucceed, isOptional };
      this.#follow(from, sent, () => statusOf().replace(/^not sent/, 'unknown'));
    };
    for (const to of this.history.participants) if (to !== from) addCopy(to);
    this.#tellings.push({ statusOf, addCopy });
  }

  /** One question at a time, since all replies come in one variable. */
  #ask(from: Sprite, to: LibraryPeer, mustSucceed = false) {
    if (this.#messages.sent.some((sent) => sent.from === from && sent.isRequest && !sent.outcome)) return;
    const { project } = from.player;
    const data = this.#makeText();
    const sent: Sent = { from, to, data, atMs: from.world.nowMs, mustSucceed, isRequest: true };
    project.variable('reply status').value = 'waiting';
    project.call('ask %s about %s with %s and wait', to.id, 'echo', data);
    this.#follow(from, sent, () =>
      project
        .read('reply status')
        .replace(/^answered$/, 'delivered')
        .replace(/^no reply/, 'unknown'),
    );
  }

  #follow(sprite: Sprite, sent: Sent, statusOf: () => string) {
    this.#messages.sent.push(sent);
    sprite.lookUntil(() => {
      const status = statusOf();
      if (status === 'waiting') return false;
      sent.outcome = {
        atMs: sprite.world.nowMs,
        answer: sprite.player.project.read('their reply'),
        error: status === 'delivered' ? undefined : errorIn(status),
      };
      return true;
    });
  }

  #upset(sprite: Sprite) {
    const { world } = this.history;
    const { network } = sprite.player.project.computer;
    const durationMs = 45_000 * world.random() ** 2;
    const upsets = {
      frozen: () => sprite.freeze(durationMs),
      'cut off': () => {
        network.cut = pick(['in', 'out', 'both'] as const, world.random);
        world.clock.after(durationMs, () => network.heal());
      },
      closed: () => sprite.kill(),
      reloaded: () => {
        sprite.kill();
        this.#reloadedName = sprite.name;
      },
    };
    const [how, upset] = pick(Object.entries(upsets), world.random);
    this.history.note(`${sprite.label} is ${how}`);
    upset();
  }
}
