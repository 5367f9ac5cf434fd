import { LruMap } from '../../common/lru-map.ts';
import { quoted } from '../../common/printable.ts';
import { type CloudpostError, notSent } from '../../protocol/errors.ts';
import { MAX_USERS, NAME_PATTERN } from '../../protocol/limits.ts';
import type { User } from '../../protocol/user.ts';
import { bareName } from './settings.ts';
import type { Recipient } from './types.ts';

/** A recipient's id, or its name in the form that we compare. Throws if it could be neither. */
export function keyOf(recipient: Recipient): string {
  const key = typeof recipient === 'string' ? bareName(recipient).toLowerCase() : recipient?.id;
  if (typeof key === 'string' && NAME_PATTERN.test(key)) return key;
  throw notSent(
    'unknown-user',
    `${quoted(recipient)} is not a user, an id or a name. Pick one of the users.`,
  );
}

/** The user list, and the finding of a recipient in it. */
export class Directory {
  users: readonly User[] = Object.freeze([]);
  away: readonly User[] = Object.freeze([]);
  readonly #departed = new LruMap<string, User>(MAX_USERS);

  set(user: User, place: 'users' | 'away' | 'gone'): void {
    for (const list of ['users', 'away'] as const) {
      const others = this[list].filter(({ id }) => id !== user.id);
      if (list === place) this[list] = Object.freeze([...others, user]);
      else if (others.length < this[list].length) this[list] = Object.freeze(others);
    }
    if (place === 'gone') this.#departed.set(user.id, user);
    else this.#departed.delete(user.id);
  }

  /** A user who is away or gone is found only by id. A send to one who is gone then fails at once. */
  find(key: string): User[] {
    const hasId = ({ id }: User): boolean => id === key;
    const byId = this.users.find(hasId) ?? this.away.find(hasId) ?? this.#departed.get(key);
    return byId ? [byId] : this.users.filter(({ name }) => name.toLowerCase() === key);
  }

  findAway(key: string): User | undefined {
    return this.away.findLast(({ name }) => name.toLowerCase() === key);
  }

  explainMiss(key: string, notice: string | undefined): CloudpostError {
    const ids = this.find(key).map(({ id }) => id);
    if (ids.length > 1) {
      return notSent(
        'ambiguous-name',
        `${ids.length} users are called ${key}. Send to an id: ${ids.join(', ')}.`,
      );
    }
    const names = this.users.map(({ name }) => name);
    const advice =
      names.length > 0
        ? `Here now: ${names.slice(0, 10).join(', ')}${names.length > 10 ? ', …' : ''}.`
        : (notice ??
          'Nobody has answered at all. Check the room, the link and any secret. If others are there, the server is ignoring our writes: the account may be a New Scratcher or logged out, or the project may lack the cloud variables.');
    return notSent('unknown-user', `${key} is not in the room. ${advice}`);
  }
}
