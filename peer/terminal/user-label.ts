import type { User } from '../../protocol/user.ts';

/** Names are not unique, so a shared one gets the end of its id. */
export function labelOf(user: User, users: readonly User[]): string {
  const name = user.name.toLowerCase();
  const isShared = users.some((each) => each.id !== user.id && each.name.toLowerCase() === name);
  return isShared ? `${user.name}#${user.id.slice(-4)}` : user.name;
}

export function byName(users: readonly User[]): User[] {
  return users.toSorted((a, b) => a.name.localeCompare(b.name, 'en'));
}
