import { DEFAULT_GRACE_MS } from '../../../protocol/limits.ts';
import { Messages, type Sent } from '../actors/messages.ts';
import { Presence, type PresenceEvent } from '../actors/presence.ts';
import type { History } from '../history.ts';
import { LibraryPeer } from '../participant.ts';
import { Sprite } from '../sprite.ts';

const MAY_FOLLOW = {
  nothing: ['join', 'replace'],
  join: ['leave'],
  leave: ['join', 'gone', 'replace'],
  replace: ['gone', 'join'],
  gone: ['join', 'replace'],
};

/** Clocks drift, and a project is looked at only so often. */
const SLACK_MS = 300;
/** From when one side lists the other until the other has heard so, on the worst link. */
const PAIRING_MS = 10_000;

/** Each user goes from listed to away to gone in order, and is given the whole grace unless it left or was replaced. */
export function checkGrace(history: History): string[] {
  const last = new Map<string, PresenceEvent>();
  const events = history.actor(Presence)?.events ?? [];
  /** A project calls a user gone who starts a new pairing, as one does who did not list it, or gave it up. */
  const wasForgotten = ({ by, user, atMs }: PresenceEvent) => {
    const theirs = events.filter((one) => one.by.id === user.id && one.user.id === by.id && one.atMs <= atMs);
    const joinedAtMs = theirs.find(({ type }) => type === 'join')?.atMs ?? Infinity;
    return (
      by instanceof Sprite && (joinedAtMs > atMs - PAIRING_MS || theirs.some(({ type }) => type === 'gone'))
    );
  };
  return events.flatMap((event) => {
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
      type === 'gone' && before?.type === 'leave' && atMs < before.atMs + DEFAULT_GRACE_MS - SLACK_MS;
    return isEarly && !saidGoodbye && !wasForgotten(event) ? [`${who}: gone before the grace was over`] : [];
  });
}

/**
 * Returns a test of whether grace covers a send: both peers live on, neither gives the other up, and the recipient had
 * listed the sender. A pairing that only one side has made does not outlast a new socket, and the sender uses it
 * until it hears of the next.
 */
export function graceCovers(history: History) {
  const { events = [], newPairings = [] } = history.actor(Presence) ?? {};
  const gone = events.filter(({ type }) => type === 'gone');
  const givenUp = new Set(gone.flatMap(({ by, user }) => [by.id + user.id, user.id + by.id]));
  const joins = events.filter(({ type }) => type === 'join').reverse();
  const firstListings = new Map(joins.map(({ by, user, atMs }) => [by.id + user.id, atMs]));
  const pairedAtMs = ({ from, to }: Sent) => {
    const [oursMs = Infinity, theirsMs = Infinity] = [from.id + to.id, to.id + from.id].map((pair) =>
      firstListings.get(pair),
    );
    const newSockets = to instanceof LibraryPeer ? to.machine.connects.slice(1) : [];
    const wasOneSided =
      oursMs < theirsMs && newSockets.some((atMs) => atMs > oursMs - PAIRING_MS && atMs < theirsMs);
    if (!wasOneSided) return theirsMs;
    const next = newPairings.find(({ by, name, atMs }) => by === from && name === to.name && atMs > theirsMs);
    return next?.atMs ?? theirsMs;
  };
  return (sent: Sent) =>
    [sent.from, sent.to].every((each) => each.endedAtMs === undefined) &&
    !givenUp.has(sent.from.id + sent.to.id) &&
    pairedAtMs(sent) <= sent.atMs;
}

export function checkOutagesAreWaitedOut(history: History): string[] {
  const isCovered = graceCovers(history);
  return (history.actor(Messages)?.sent ?? []).flatMap((sent, serial) => {
    const { code, message } = sent.outcome?.error ?? {};
    if (!['peer-left', 'interrupted'].includes(code) || sent.isOptional || !isCovered(sent)) return [];
    return [`message ${serial} from ${sent.from.label} to ${sent.to.label} was not waited for: ${message}`];
  });
}
