import { isDeepStrictEqual } from 'node:util';
import { Broadcasts } from '../actors/broadcasts.ts';
import { Messages } from '../actors/messages.ts';
import type { History } from '../history.ts';
import { graceCovers } from './grace.ts';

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
  const isCovered = graceCovers(history);
  const received = history.actor(Messages)?.received ?? [];
  return (history.actor(Broadcasts)?.made ?? []).flatMap(({ copies, canTimeOut, outcomes }, serial) =>
    copies.flatMap((copy) => {
      const { from, to, data } = copy;
      const code = outcomes?.find((outcome) => outcome.to.id === to.id)?.error?.code;
      // A join that fails takes with it what was sent meanwhile, and the outcomes say so.
      const wasGivenUp = code === 'timeout' || code === 'unreachable';
      if (!to.canRead(data) || canTimeOut || wasGivenUp || !isCovered(copy)) return [];
      const hasArrived = received.some((each) => each.by === to && isDeepStrictEqual(each.data, data));
      return hasArrived ? [] : [`broadcast ${serial} from ${from.label} never reached ${to.label}`];
    }),
  );
}
