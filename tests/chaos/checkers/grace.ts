import { DEFAULT_GRACE_MS } from '../../../protocol/limits.ts';
import { Messages, type Sent } from '../actors/messages.ts';
import { Presence, type PresenceEvent } from '../actors/presence.ts';
import type { History } from '../history.ts';
import { LibraryPeer, type Participant } from '../participant.ts';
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

/** When each first listed the other. A pairing that only `ours` has made does not outlast a new socket of the other's. */
function firstPairings(events: PresenceEvent[]) {
  const joins = events.filter(({ type }) => type === 'join').reverse();
  const listings = new Map(joins.map(({ by, user, atMs }) => [by.id + user.id, atMs]));
  return (ours: Participant, theirs: Participant) => {
    const [oursMs = Infinity, theirsMs = Infinity] = [ours.id + theirs.id, theirs.id + ours.id].map((pair) =>
      listings.get(pair),
    );
    const newSockets = theirs instanceof LibraryPeer ? theirs.machine.connects.slice(1) : [];
    const wasOneSided =
      oursMs < theirsMs && newSockets.some((atMs) => atMs > oursMs - PAIRING_MS && atMs < theirsMs);
    return { theirsMs, wasOneSided };
  };
}

/** Each user goes from listed to away to gone in order, and is given the whole grace unless it left or was replaced. */
export function checkGrace(history: History): string[] {
  const last = new Map<string, PresenceEvent>();
  const events = history.actor(Presence)?.events ?? [];
  const pairingOf = firstPairings(events);
  /** A project calls a user gone who starts a new pairing, as one does who did not list it, or gave it up. */
  const wasForgotten = ({ by, user, atMs }: PresenceEvent) => {
    const other = history.find(user.id);
    if (!(by instanceof Sprite) || !other) return false;
    const { theirsMs, wasOneSided } = pairingOf(by, other);
    const hasGivenUp = (one: PresenceEvent) =>
      one.type === 'gone' && one.by === other && one.user.id === by.id && one.atMs <= atMs;
    return wasOneSided || theirsMs > atMs - PAIRING_MS || events.some(hasGivenUp);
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
 * listed the sender. The sender uses a one-sided pairing until it hears of the next.
 */
export function graceCovers(history: History) {
  const { events = [], newPairings = [] } = history.actor(Presence) ?? {};
  const gone = events.filter(({ type }) => type === 'gone');
  const givenUp = new Set(gone.flatMap(({ by, user }) => [by.id + user.id, user.id + by.id]));
  const pairingOf = firstPairings(events);
  const pairedAtMs = ({ from, to }: Sent) => {
    const { theirsMs, wasOneSided } = pairingOf(from, to);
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
