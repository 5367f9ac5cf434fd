import type { User } from '../../peer/index.ts';
import type { MachineOptions } from '../sim/machine.ts';
import type { World } from '../sim/world.ts';
import type { Actor, ActorClass } from './actors/actor.ts';
import { LibraryPeer, type Participant } from './participant.ts';
import { Sprite } from './sprite.ts';

/** Who took part in one run, and what they told their applications. The checkers see nothing else. */
export class History {
  readonly participants: Participant[] = [];
  /** `atMs` is when it paired. A reloaded peer is listed only once its old self has been probed, which an outage delays. */
  readonly listings: { by: Participant; user: User; atMs: number }[] = [];
  readonly incidents: string[] = [];
  readonly actors: Actor[];
  /** How many lanes one of the peers, and every other project, reads, if not all. */
  fewLanes: number | undefined;

  constructor(
    readonly world: World,
    actorClasses: ActorClass[] = [],
    readonly secret?: string,
  ) {
    this.actors = actorClasses.map((Class) => new Class(this));
  }

  get living(): Participant[] {
    return this.participants.filter(({ endedAtMs }) => endedAtMs === undefined);
  }

  get livingPeers(): LibraryPeer[] {
    return this.living.filter((participant) => participant instanceof LibraryPeer);
  }

  get awakeSprites(): Sprite[] {
    return this.living.filter(
      (participant) => participant instanceof Sprite && participant.isAwake,
    ) as Sprite[];
  }

  find(id: string): Participant | undefined {
    return this.participants.find((participant) => participant.id === id);
  }

  /** The run's actor of this class, if it has one. */
  actor<Kind extends Actor>(Class: new (history: History) => Kind): Kind | undefined {
    return this.actors.find((actor) => actor instanceof Class) as Kind | undefined;
  }

  /** A library peer on which every actor runs. It has yet to join. */
  addPeer(name: string, options: MachineOptions = {}): LibraryPeer {
    const { world, secret } = this;
    const added = new LibraryPeer(world, world.add(name, { secret, ...options }));
    this.participants.push(added);
    this.#noteListings(added);
    for (const actor of this.actors) actor.start?.(added);
    return added;
  }

  addSprite(sprite: Sprite) {
    this.participants.push(sprite);
    for (const actor of this.actors) actor.startSprite?.(sprite);
  }

  /** Adds a peer whose clock is unlike any other, and joins. */
  startPeer(name: string): LibraryPeer {
    const { random } = this.world;
    const added = this.addPeer(name, {
      clockOffsetMs: random() * 12 * 3_600_000,
      driftPpm: random() * 200 - 100,
      // Every other name has a key, so that some restarts are reloads.
      resumeKey: /[02468]$/.test(name) ? name : undefined,
      lanes: name === 'peer3' ? this.fewLanes : undefined,
    });
    void added.join();
    return added;
  }

  #noteListings(by: LibraryPeer) {
    const pairedAtMs = new Map<string, number>();
    by.peer.on('trace', ({ text }) => {
      if (text.endsWith(' waits to be listed')) pairedAtMs.set(text.split(' ')[0], this.world.nowMs);
    });
    by.peer.on('join', (user) => {
      this.listings.push({ by, user, atMs: pairedAtMs.get(user.name) ?? this.world.nowMs });
      pairedAtMs.delete(user.name);
    });
  }

  note(incident: string) {
    this.incidents.push(`${Math.round(this.world.nowMs)} ms: ${incident}`);
  }
}
