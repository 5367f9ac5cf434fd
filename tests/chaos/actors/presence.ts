import type { User } from '../../../peer/index.ts';
import type { History } from '../history.ts';
import type { LibraryPeer } from '../participant.ts';
import type { Actor } from './actor.ts';

export interface PresenceEvent {
  by: LibraryPeer;
  user: User;
  atMs: number;
  type: 'join' | 'leave' | 'gone' | 'replace';
  reason?: string;
  successor?: User;
}

/** Only listens, to what each peer says of the others' coming and going. */
export class Presence implements Actor {
  static chance = () => 1;
  readonly events: PresenceEvent[] = [];

  constructor(readonly history: History) {}

  start(by: LibraryPeer) {
    const note = (type, user, details = {}) =>
      this.events.push({ by, user, type, atMs: this.history.world.nowMs, ...details });
    by.peer.on('join', (user) => note('join', user));
    by.peer.on('leave', ({ user, reason }) => note('leave', user, { reason }));
    by.peer.on('gone', (user) => note('gone', user));
    by.peer.on('replace', ({ user, by: successor }) => note('replace', user, { successor }));
  }
}
