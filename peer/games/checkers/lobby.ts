import * as v from 'valibot';
import type { Data, Peer, User } from '../../index.ts';
import { sharedClock } from '../clock/shared-clock.ts';
import { GameError } from '../errors.ts';
import { View } from '../observable.ts';
import { oncePerPeer, ownUser, tagOf, whenClosed } from '../per-peer.ts';
import { listTables } from '../table/router.ts';
import { awaitTable, hostTable, joinTable } from '../table/table.ts';
import { Match } from './match.ts';
import { checkersRules, newMatch, turnLength } from './table-rules.ts';
import type {
  CheckersLobby,
  CheckersMatch,
  Invitation,
  InviteOptions,
  ListedGame,
  LobbySnapshot,
} from './types.ts';

export const LOBBY_TOPIC = 'g:checkers';
const TABLE_PREFIX = 'ck-';
const INVITATION_MS = 60_000;
const MAX_INVITATIONS_FROM_ONE = 4;
const MAX_INVITED = 32;

const message = v.strictTuple([
  v.picklist(['invite', 'accept', 'decline', 'withdraw']),
  v.pipe(v.string(), v.regex(/^ck-\w{1,7}-\w{1,8}$/)),
]);
type Verb = v.InferOutput<typeof message>[0];

/** An invitation that is not settled yet, in either direction. */
interface Open {
  /** `undefined` while the library is still looking a name up. */
  other: User | undefined;
  /** The recipient as the application gave it, on one that we sent. */
  readonly to?: User | string;
  /** Set on one that we received and have not answered. */
  invitation?: Invitation;
  /** Set on one that we sent. */
  begin?: (guest: User) => void;
  /** Set on one that somebody here waits on. */
  fail?: (error: unknown) => void;
  readonly cancelTimer: () => void;
}

/** Each game's name holds its host's tag, so that nobody can invite to, or call off, another's game. */
const namePrefixOf = (hostId: string) => `${TABLE_PREFIX}${tagOf(hostId).toString(36)}-`;

class Lobby implements CheckersLobby {
  readonly #peer: Peer;
  readonly #open = new Map<string, Open>();
  readonly #view = new View(() => this.#snapshot());
  readonly getSnapshot = this.#view.getSnapshot;
  readonly subscribe = this.#view.subscribe;
  #stopHandling: (() => void) | undefined;
  #sent = 0;

  constructor(peer: Peer) {
    this.#peer = peer;
    // Started now, so that it is ready by the time a game begins.
    sharedClock(peer);
    listTables(peer).subscribe(this.#view.changed);
    peer.on('leave', ({ user }) => {
      const error = new GameError('withdrawn', `${user.name} has left the room.`);
      for (const [id, { other }] of this.#open) if (other?.id === user.id) this.#end(id, error);
    });
    whenClosed(peer, () => this.close());
  }

  listen(): this {
    this.#stopHandling ??= this.#peer.handle(LOBBY_TOPIC, (data, { from }) => this.#receive(from, data));
    return this;
  }

  async invite(to: User | string, { signal, turnMs = 60_000 }: InviteOptions = {}): Promise<CheckersMatch> {
    const peer = this.#peer;
    if (!v.is(turnLength, turnMs)) {
      throw new GameError(
        'bad-option',
        'turnMs must be a whole number from 1,000 (1 s) to 3,600,000 (1 hour).',
      );
    }
    if (!this.#stopHandling) throw new GameError('closed', 'The lobby is closed.');
    if (this.getSnapshot().invited.length >= MAX_INVITED) {
      throw new GameError('refused', `${MAX_INVITED} invitations are waiting already.`);
    }
    const id = namePrefixOf(peer.id) + (this.#sent++).toString(36);
    const withdrawn = new GameError('withdrawn', 'You withdrew the invitation.');
    if (signal?.aborted) throw withdrawn;
    const withdraw = () => this.#callOff(id, withdrawn);
    signal?.addEventListener('abort', withdraw);
    try {
      const guest = await new Promise<User>((resolve, fail) => {
        // It stays open while we wait for the clock, so that either side can still call it off.
        const begin = (other: User) => void sharedClock(peer).ready.then(() => resolve(other), fail);
        const open = this.#add(id, { other: typeof to === 'string' ? undefined : to, to, begin, fail });
        const onProgress = ({ to: other }: { to: User }) => {
          open.other = other;
          this.#view.changed();
        };
        // A request, so that somebody who has no lobby is found out at once.
        peer.request(to, LOBBY_TOPIC, ['invite', id], { onProgress }).then(
          (taken) =>
            taken || this.#end(id, new GameError('declined', 'They have too many invitations from you.')),
          (error) => this.#end(id, error.code === 'no-handler' ? notPlaying(open.other) : error),
        );
      });
      this.#end(id);
      const players = [ownUser(peer), guest];
      const state = newMatch(players, turnMs, Math.ceil(sharedClock(peer).now()));
      return new Match(hostTable(peer, id, checkersRules, { players, state }));
    } finally {
      signal?.removeEventListener('abort', withdraw);
    }
  }

  watch(game: ListedGame | string): CheckersMatch {
    const id = typeof game === 'string' ? game.trim() : game.id;
    return new Match(joinTable(this.#peer, id, checkersRules, { spectate: true }));
  }

  close(): void {
    this.#stopHandling?.();
    this.#stopHandling = undefined;
    for (const id of this.#open.keys()) this.#callOff(id, new GameError('closed', 'The lobby is closed.'));
  }

  #receive(from: User, data: Data): boolean {
    if (!v.is(message, data)) return false;
    const [verb, id] = data;
    const open = this.#open.get(id);
    if (verb === 'invite') return !open && this.#hold(from, id);
    if (open?.other?.id !== from.id) {
      // The acceptance crossed with our withdrawal, which is on its way and will end their wait.
      return false;
    }
    if (verb === 'accept') open.begin?.(from);
    else if (verb === 'decline') this.#end(id, new GameError('declined', `${from.name} declined.`));
    else if (verb === 'withdraw')
      this.#end(id, new GameError('withdrawn', `${from.name} withdrew the invitation.`));
    return true;
  }

  #hold(from: User, id: string): boolean {
    const held = [...this.#open.keys()].filter((other) => other.startsWith(namePrefixOf(from.id)));
    if (!id.startsWith(namePrefixOf(from.id)) || held.length >= MAX_INVITATIONS_FROM_ONE) return false;
    const decline = () => void (this.#open.get(id)?.invitation && this.#callOff(id));
    this.#add(id, { other: from, invitation: { id, from, accept: () => this.#accept(from, id), decline } });
    return true;
  }

  async #accept(host: User, id: string): Promise<CheckersMatch> {
    if (!this.#open.get(id)?.invitation)
      throw new GameError('withdrawn', 'That invitation is no longer open.');
    const table = awaitTable(this.#peer, id, checkersRules, host);
    try {
      await new Promise((resolve, fail) => {
        this.#end(id);
        this.#add(id, { other: host, fail });
        this.#peer.notify(host, LOBBY_TOPIC, ['accept', id]).catch(fail);
        table.ready.then(resolve, fail);
      });
      return new Match(table);
    } catch (error) {
      void table.leave();
      throw error;
    } finally {
      this.#end(id);
    }
  }

  #add(id: string, parts: Omit<Open, 'cancelTimer'>): Open {
    const expired = new GameError('timeout', 'The invitation got no answer within a minute.');
    const expire = () => (parts.invitation ? this.#end(id) : this.#callOff(id, expired));
    const open = { ...parts, cancelTimer: this.#peer.clock.after(INVITATION_MS, expire) };
    this.#open.set(id, open);
    this.#view.changed();
    return open;
  }

  /** Ends an invitation, and tells the other side. */
  #callOff(id: string, error?: GameError): void {
    const open = this.#open.get(id);
    const verb: Verb = open?.begin ? 'withdraw' : 'decline';
    const to = open?.other ?? open?.to;
    // If this is lost, their own timer ends it.
    if (to) this.#peer.notify(to, LOBBY_TOPIC, [verb, id]).catch(() => {});
    this.#end(id, error);
  }

  #end(id: string, error?: unknown): void {
    const open = this.#open.get(id);
    if (!open) return;
    this.#open.delete(id);
    open.cancelTimer();
    if (error) open.fail?.(error);
    this.#view.changed();
  }

  #snapshot(): LobbySnapshot {
    const open = [...this.#open.values()];
    return {
      invitations: open.flatMap(({ invitation }) => invitation ?? []),
      invited: open.flatMap(({ begin, other }) => (begin && other) ?? []),
      games: listTables(this.#peer)
        .getSnapshot()
        .flatMap(({ name, players }) => (name.startsWith(TABLE_PREFIX) ? { id: name, players } : [])),
    };
  }
}

function notPlaying(user: User | undefined): GameError {
  return new GameError('declined', `${user?.name ?? 'That user'} is not playing checkers.`);
}

const lobbyOf = oncePerPeer((peer) => new Lobby(peer));

/** Takes invitations from now on. A peer has one lobby: calling this again returns it, and reopens it. */
export function checkersLobby(peer: Peer): CheckersLobby {
  return lobbyOf(peer).listen();
}
