import { Messages } from '../actors/messages.ts';
import { Presence, type PresenceEvent } from '../actors/presence.ts';
import type { History } from '../history.ts';
import { LibraryPeer } from '../participant.ts';

const MAY_FOLLOW = {
  nothing: ['join', 'replace'],
  join: ['leave'],
  leave: ['join', 'gone', 'replace'],
  replace: ['gone', 'join'],
  gone: ['join', 'replace'],
};

/** Clocks drift. */
const SLACK_MS = 100;

/** Each user goes from listed to away to gone in order, and is given the whole grace unless it left or was replaced. */
export function checkGrace(history: History): string[] {
  const last = new Map<string, PresenceEvent>();
  return (history.actor(Presence)?.events ?? []).flatMap((event) => {
    const { by, user, type, atMs, successor } = event;
    const before = last.get(by.id + user.id);
    const who = `${by.label}, of ${user.name} at ${Math.round(atMs)} ms`;
    last.set(by.id + user.id, event);
    if (!MAY_FOLLOW[before?.type ?? 'nothing'].includes(type))
      return [`${who}: ${type} after ${before?.type}`];
    // In these runs a key goes with a name.
    if (successor && successor.name !== user.name) return [`${who}: replaced by ${successor.name}`];
    const other = history.find(user.id);
    const saidGoodbye = other?.endedAtMs !== undefined && !other.isDead;
    const isEarly =
      type === 'gone' && before?.type === 'leave' && atMs < before.atMs + by.peer.graceMs - SLACK_MS;
    return isEarly && !saidGoodbye ? [`${who}: gone before the grace was over`] : [];
  });
}

/** Between two peers who live on and never give each other up, no outage makes a send fail for being one. */
export function checkOutagesAreWaitedOut(history: History): string[] {
  const events = history.actor(Presence)?.events ?? [];
  const pairs = (type) =>
    new Set(events.filter((event) => event.type === type).map(({ by, user }) => by.id + user.id));
  const givenUp = pairs('gone');
  return (history.actor(Messages)?.sent ?? []).flatMap(({ from, to, outcome }, serial) => {
    const isOutage = ['peer-left', 'interrupted'].includes(outcome?.error?.code);
    const livesOn = [from, to].every((each) => each instanceof LibraryPeer && each.endedAtMs === undefined);
    if (!isOutage || !livesOn || givenUp.has(from.id + to.id) || givenUp.has(to.id + from.id)) return [];
    return [
      `message ${serial} from ${from.label} to ${to.label} was not waited for: ${outcome?.error?.message}`,
    ];
  });
}
