import type { User } from '../../../peer/index.ts';
import type { History } from '../history.ts';
import type { LibraryPeer, Participant } from '../participant.ts';
import type { Sprite } from '../sprite.ts';
import type { Actor } from './actor.ts';

export interface PresenceEvent {
  by: Participant;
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
  /** Each time that a peer heard that a user had begun another pairing with it. */
  readonly newPairings: { by: Participant; name: string; atMs: number }[] = [];

  constructor(readonly history: History) {}

  hasReturned(by: Participant, id: string, sinceMs: number): boolean {
    const joins = this.events.filter((one) => one.type === 'join' && one.by === by && one.user.id === id);
    return joins.slice(1).some(({ atMs }) => atMs >= sinceMs);
  }

  start(by: LibraryPeer) {
    const note = (type, user, details = {}) =>
      this.events.push({ by, user, type, atMs: this.history.world.nowMs, ...details });
    by.peer.on('join', (user) => note('join', user));
    by.peer.on('leave', ({ user, reason }) => note('leave', user, { reason }));
    by.peer.on('gone', (user) => note('gone', user));
    by.peer.on('replace', ({ user, by: successor }) => note('replace', user, { successor }));
    by.peer.on('trace', ({ text }) => {
      if (text.endsWith(': starting a new pairing'))
        this.newPairings.push({ by, name: text.split(' ')[0], atMs: this.history.world.nowMs });
    });
  }

  /** A project has only lists and "user gone", which also comes for a listed user who had given it up. */
  startSprite(by: Sprite) {
    const { history } = this;
    const listed = new Set<string>();
    const note = (type, id: string) =>
      this.events.push({ by, user: { id, name: history.find(id)?.name }, type, atMs: history.world.nowMs });
    const away = new Set<string>();
    by.keepLooking(() => {
      for (const { id } of by.player.gone.splice(0)) {
        if (!listed.has(id) && !away.has(id)) note('join', id);
        if (!away.delete(id)) note('leave', id);
        listed.delete(id);
        note('gone', id);
      }
      for (const id of by.player.awayIds.filter((id) => listed.delete(id))) {
        away.add(id);
        note('leave', id);
      }
      for (const id of by.listedIds.filter((id) => !listed.has(id))) {
        away.delete(id);
        listed.add(id);
        note('join', id);
      }
    });
  }
}
