import { badOption } from '../../protocol/errors.ts';
import type { Part, PartClass } from '../../protocol/part.ts';
import type { Session } from './session.ts';
import type { Peer } from './types.ts';

export const sessionsByPeer = new WeakMap<Peer, Session>();

export interface Attached<Instance extends Part> {
  readonly part: Instance;
  /** Call after changing the part, so that its writes, deadlines and news are looked at. */
  poke(): void;
}

/**
 * Adds a part to a peer's endpoint, for a feature with records of its own that only some programs use.
 * `onNews` is called, between the endpoint's steps, for each `news` event that the part emits.
 */
export function attach<Instance extends Part, News>(
  peer: Peer,
  partClass: PartClass<Instance>,
  onNews?: (news: News) => void,
): Attached<Instance> {
  const session = sessionsByPeer.get(peer);
  if (!session) throw badOption('Give a peer from createPeer(), of the same copy of cloudpost.');
  const part = session.endpoint.part(partClass);
  if (onNews) session.newsListeners.set(part, onNews as (news: unknown) => void);
  return { part, poke: () => session.driver.poke() };
}
