import type { LinkName } from '../../../peer/index.ts';
import type { Checker } from '../checkers/index.ts';
import { checkRaceHasWinner } from '../checkers/lock-race.ts';
import type { LibraryPeer } from '../participant.ts';

/** What a peer can do in a story. Each resolves when it is over, however it went. */
export interface Steps {
  join(): Promise<void>;
  /** To the peer with this index. */
  send(index: number): Promise<void>;
  wait(durationMs: number): Promise<void>;
  leave: LibraryPeer['leave'];
}

export interface Story {
  link: LinkName;
  /** So many of its peers are in the room, and at rest, when it begins. */
  present: number;
  /** One for each peer. They run at the same time. */
  parts: ((steps: Steps) => Promise<unknown>)[];
  /** Beyond those of the chaos sweep. */
  checkers?: Checker[];
}

const stay = async () => {};

export const STORIES: Record<string, Story> = {
  /** Two join at the same moment. One sends to the other, and leaves. */
  meet: {
    link: 'lanes',
    present: 0,
    parts: [
      ({ join, send, leave }) =>
        join()
          .then(() => send(1))
          .then(leave),
      ({ join }) => join(),
    ],
  },
  /** Two send to each other at the same moment. One sends again, and leaves. */
  exchange: {
    link: 'lanes',
    present: 2,
    parts: [
      ({ send, leave }) =>
        send(1)
          .then(() => send(1))
          .then(leave),
      ({ send }) => send(0),
    ],
  },
  /** A third joins, while one of the two sends to the other and leaves. */
  newcomer: {
    link: 'lanes',
    present: 2,
    parts: [({ send, leave }) => send(1).then(leave), stay, ({ join }) => join()],
  },
  /** One joins another on the classic link, and leaves again. */
  visit: { link: 'classic', present: 1, parts: [stay, ({ join, leave }) => join().then(leave)] },
  /** Two want the lock. The second has just seen the first's claim, unless that is lost or late. */
  race: {
    link: 'classic',
    present: 2,
    parts: [({ send }) => send(1), ({ wait, send }) => wait(150).then(() => send(0))],
    checkers: [checkRaceHasWinner],
  },
  /** Two claim the lock at the same moment, to send to a third. */
  'crossed-claims': {
    link: 'classic',
    present: 3,
    parts: [({ send }) => send(2), ({ send }) => send(2), stay],
    checkers: [checkRaceHasWinner],
  },
};
