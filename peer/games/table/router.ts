import type { User } from '../../../protocol/user.ts';
import type { Beacon, CloudpostError, Data, Peer, SendOptions } from '../../index.ts';
import { GameError } from '../errors.ts';
import { type Observable, View } from '../observable.ts';
import { isOnline, oncePerPeer, ownUser, repeat, tagOf } from '../per-peer.ts';
import { type Announcement, decodeAnnouncement, encodeAnnouncement } from './branch.ts';
import {
  ANNOUNCE_PREFIX,
  type Message,
  OUTDATED_REFUSAL,
  parseMessage,
  TABLE_NAME,
  TABLE_TOPIC,
} from './messages.ts';
import { Presence } from './presence.ts';
import { TIMINGS } from './timings.ts';
import type { ListedTable } from './types.ts';

const MAX_JOINED_TABLES = 32;
const MAX_LISTED_TABLES = 256;
const BEACON_BYTES = 60;

type Outgoing = Message | typeof OUTDATED_REFUSAL;

export interface TableHandler {
  onMessage(from: User, message: Message): void;
  onAnnouncement(announcement: Announcement): void;
  /** A peer of version 0.1 keeps a table of this name. */
  onOutdatedKeeper(): void;
  /** Somebody is looking for this table's keeper. */
  onSeeker(id: string): void;
  /** The application is joining this table again, so a goodbye that is under way has to end now. */
  onRejoin(): void;
}

/** All of one peer's tables share a topic, and one list of the room's tables. */
export class Router {
  readonly listing: View<readonly ListedTable[]>;
  readonly presence: Presence;
  readonly #peer: Peer;
  readonly #handlers = new Map<string, TableHandler>();
  readonly #heard = new Map<string, { announcement: Announcement; atMs: number }>();
  readonly #refusing = new Set<string>();
  #requests = 0;

  constructor(peer: Peer) {
    this.#peer = peer;
    this.presence = new Presence(peer);
    this.listing = new View(() => this.#list());
    peer.handle(TABLE_TOPIC, (data, { from }) => this.#receive(from, data));
    peer.on('beacon', (beacon) => this.#hear(beacon));
    peer.on('join', this.listing.changed);
    peer.on('leave', this.listing.changed);
    const { announceMs, expiryMs } = TIMINGS[peer.link];
    repeat(
      peer,
      () => announceMs,
      () => this.#forget(({ atMs }) => peer.clock.now() - atMs > expiryMs),
    );
  }

  /** Returns a function that detaches the handler. */
  attach(name: string, handler: TableHandler): () => void {
    if (typeof name !== 'string' || !TABLE_NAME.test(name)) {
      throw new GameError('bad-option', "A table's name is 1 to 22 letters, digits, _ or -.");
    }
    this.#handlers.get(name)?.onRejoin();
    if (this.#handlers.has(name)) {
      throw new GameError('bad-option', `This peer is at the table ${name} already. Leave it first.`);
    }
    if (this.#handlers.size >= MAX_JOINED_TABLES) {
      throw new GameError(
        'bad-option',
        `A peer can be at ${MAX_JOINED_TABLES} tables at once. Leave one first.`,
      );
    }
    this.#handlers.set(name, handler);
    return () => {
      this.#handlers.delete(name);
      this.#forgetTable(name, this.#peer.id);
    };
  }

  /** Counted for the whole peer, so that leaving a table and coming back does not reuse a number. */
  nextRequestNumber(): number {
    return ++this.#requests;
  }

  lastAnnouncement(name: string): Announcement | undefined {
    return this.#heard.get(name)?.announcement;
  }

  /** Resolves with whether the message is known to have arrived. */
  send(id: string, name: string, message: Outgoing, onWritten?: () => void): Promise<boolean> {
    const onProgress: SendOptions['onProgress'] = ({ stage }) => stage === 'sent' && onWritten?.();
    return this.#peer.notify(id, TABLE_TOPIC, [name, ...message], { onProgress }).then(
      () => {
        this.presence.noteDelivery();
        return true;
      },
      () => false,
    );
  }

  /** Gives each one's outcome as soon as it is known. The library writes the message once, where that is cheaper. */
  sendToAll(ids: readonly string[], name: string, message: Message): Map<string, Promise<boolean>> {
    const settlers = new Map<string, (arrived: boolean) => void>();
    const deliveries = new Map(ids.map((id) => [id, new Promise<boolean>((it) => settlers.set(id, it))]));
    const onProgress: SendOptions['onProgress'] = ({ to, stage }) => {
      if (stage !== 'confirmed') return;
      this.presence.noteDelivery();
      settlers.get(to.id)?.(true);
    };
    const settleRest = (arrived: boolean) => {
      for (const settle of settlers.values()) settle(arrived);
    };
    this.#peer.notify(ids, TABLE_TOPIC, [name, ...message], { onProgress }).then(
      () => settleRest(true),
      ({ code }: CloudpostError) => {
        // Only a state can be at fault, and trying again would keep its readers waiting for ever.
        if (code === 'too-large' || code === 'bad-data')
          for (const id of ids) this.sendRefusal(id, name, ['unsendable']);
        settleRest(false);
      },
    );
    return deliveries;
  }

  /** One such answer to a peer is on its way at a time, so that a flood cannot fill our queue. */
  sendRefusal(id: string, name: string, message: Outgoing): void {
    if (this.#refusing.has(id)) return;
    this.#refusing.add(id);
    void this.send(id, name, message).then(() => this.#refusing.delete(id));
  }

  /** Takes a table that everybody has left off the others' lists. */
  unlist(name: string): void {
    this.#beacon(name, false);
  }

  announce(name: string, announcement: Announcement): void {
    this.#note(name, announcement);
    this.#beacon(name, encodeAnnouncement(announcement, BEACON_BYTES - ANNOUNCE_PREFIX.length - name.length));
  }

  seek(name: string): void {
    this.#beacon(name, null);
  }

  #beacon(name: string, data: Data): void {
    if (isOnline(this.#peer) && this.#peer.users.length > 0) this.#peer.beacon(ANNOUNCE_PREFIX + name, data);
  }

  #receive(from: User, data: Data): void {
    const { name, message } = parseMessage(data) ?? {};
    if (name === undefined || !message) return;
    const handler = this.#handlers.get(name);
    if (message[0] === 'hello') this.sendRefusal(from.id, name, OUTDATED_REFUSAL);
    else if (handler) handler.onMessage(from, message);
    else if (message[0] === 'elect') this.sendRefusal(from.id, name, ['abstain', message[2]]);
    // Our goodbye went to an earlier keeper, and this one still holds a place for us.
    else if (message[0] === 'snapshot' || message[0] === 'events') this.sendRefusal(from.id, name, ['bye']);
  }

  #hear({ from, topic, data }: Beacon): void {
    const name = topic.slice(ANNOUNCE_PREFIX.length);
    if (!topic.startsWith(ANNOUNCE_PREFIX) || !TABLE_NAME.test(name)) return;
    if (data === null) this.#handlers.get(name)?.onSeeker(from.id);
    if (data === false) this.#forgetTable(name, from.id);
    const announcement = decodeAnnouncement(from.id, data);
    if (announcement === 'outdated') this.#handlers.get(name)?.onOutdatedKeeper();
    if (typeof announcement !== 'object') return;
    this.#note(name, announcement);
    this.#handlers.get(name)?.onAnnouncement(announcement);
  }

  #note(name: string, announcement: Announcement): void {
    const before = this.lastAnnouncement(name);
    if (!before) {
      const kept = [...this.#heard.values()].filter(
        (it) => it.announcement.keeperId === announcement.keeperId,
      );
      if (kept.length >= MAX_JOINED_TABLES || this.#heard.size >= MAX_LISTED_TABLES) return;
    }
    this.#heard.set(name, { announcement, atMs: this.#peer.clock.now() });
    if (before?.tags.join() !== announcement.tags.join()) this.listing.changed();
  }

  #forgetTable(name: string, keeperId: string): void {
    this.#forget(({ announcement }, other) => other === name && announcement.keeperId === keeperId);
  }

  #forget(isOver: (heard: { announcement: Announcement; atMs: number }, name: string) => boolean): void {
    const over = [...this.#heard].filter(([name, heard]) => isOver(heard, name));
    for (const [name] of over) this.#heard.delete(name);
    if (over.length > 0) this.listing.changed();
  }

  #list(): ListedTable[] {
    const users = new Map([ownUser(this.#peer), ...this.#peer.users].map((user) => [tagOf(user.id), user]));
    return [...this.#heard]
      .map(([name, { announcement }]) => ({
        name,
        players: announcement.tags.flatMap((tag) => users.get(tag) ?? []),
      }))
      .filter(({ players }) => players.length > 0)
      .sort((a, b) => (a.name < b.name ? -1 : 1));
  }
}

export const routerOf = oncePerPeer((peer) => new Router(peer));

/** The room's tables that have players. It fills within a few seconds, and costs no writes. */
export function listTables(peer: Peer): Observable<readonly ListedTable[]> {
  const { getSnapshot, subscribe } = routerOf(peer).listing;
  return { getSnapshot, subscribe };
}
