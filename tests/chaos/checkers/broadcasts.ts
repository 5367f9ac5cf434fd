import { isDeepStrictEqual } from 'node:util';
import { Broadcasts } from '../actors/broadcasts.ts';
import { Messages } from '../actors/messages.ts';
import { Presence } from '../actors/presence.ts';
import type { History } from '../history.ts';
import { LibraryPeer } from '../participant.ts';

/** A broadcast never rejects, and has an outcome for each user who was listed, and for nobody else. */
export function checkBroadcastOutcomes(history: History): string[] {
  return (history.actor(Broadcasts)?.made ?? []).flatMap(({ from, users, outcomes, error }, serial) => {
    const which = `broadcast ${serial} from ${from.label}`;
    if (error) return [`${which} rejected: ${error.message}`];
    const isRight =
      !outcomes ||
      isDeepStrictEqual(
        outcomes.map(({ to }) => to),
        [...users],
      );
    return isRight ? [] : [`${which} has outcomes for the wrong users`];
  });
}

/** It reaches every recipient who lives on, however long they were away, unless one side gave the other up. */
export function checkBroadcastsArrive(history: History): string[] {
  const gone = (history.actor(Presence)?.events ?? []).filter(({ type }) => type === 'gone');
  const givenUp = new Set(gone.flatMap(({ by, user }) => [by.id + user.id, user.id + by.id]));
  const received = history.actor(Messages)?.received ?? [];
  return (history.actor(Broadcasts)?.made ?? []).flatMap(({ copies, canTimeOut, outcomes }, serial) =>
    copies.flatMap(({ from, to, data, atMs }) => {
      // A pairing that only one side has made does not outlast a new socket.
      const isPaired = history.listings.some(
        (each) => each.by === to && each.user.id === from.id && each.atMs <= atMs,
      );
      const livesOn = [from, to].every((each) => each instanceof LibraryPeer && each.endedAtMs === undefined);
      const hasTimedOut = outcomes?.some(
        (outcome) => outcome.to.id === to.id && outcome.error?.code === 'timeout',
      );
      if (!isPaired || canTimeOut || hasTimedOut || !livesOn || givenUp.has(from.id + to.id)) return [];
      const hasArrived = received.some((each) => each.by === to && isDeepStrictEqual(each.data, data));
      return hasArrived ? [] : [`broadcast ${serial} from ${from.label} never reached ${to.label}`];
    }),
  );
}
