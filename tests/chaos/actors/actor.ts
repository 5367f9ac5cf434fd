import type { History } from '../history.ts';
import type { LibraryPeer } from '../participant.ts';
import type { Conditions } from '../plan.ts';
import type { Sprite } from '../sprite.ts';

/** One moment of the storm. */
export interface Tick {
  /** A living peer that is not paused, chosen at random. */
  chosen: LibraryPeer;
  conditions: Conditions;
  /** Whether something that happens so often happens now. */
  happens(perSecond: number): boolean;
}

/** One kind of application. It is made once for a run, and keeps a record for its checker. */
export interface Actor {
  /** Runs the application on a new peer, before that joins. */
  start?(peer: LibraryPeer): void;
  /** The same for a project, which has just joined. */
  startSprite?(sprite: Sprite): void;
  /** Time stands still while this is awaited. */
  act?(tick: Tick): void | Promise<void>;
  /** Ends any faults of its own. */
  heal?(): void;
  /** Starts work that must succeed, since the faults have stopped and the room is calm. */
  actAfterHealing?(): void;
}

export interface ActorClass {
  new (history: History): Actor;
  /** The share of such runs that it takes part in. */
  chance(conditions: Conditions): number;
}
