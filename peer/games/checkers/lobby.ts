import * as v from 'valibot';
import { LruMap } from '../../../common/lru-map.ts';
import type { User } from '../../../protocol/user.ts';
import type { Data, Peer } from '../../index.ts';
import { sharedClock } from '../clock/shared-clock.ts';
import { GameError } from '../errors.ts';
import { View } from '../observable.ts';
import { oncePerPeer, ownUser, tagOf, whenClosed } from '../per-peer.ts';
import { listTables } from '../table/router.ts';
import { awaitTable, hostTable, joinTable } from '../table/table.ts';
import type { Table } from '../table/types.ts';
import { Match } from './match.ts';
import { type Action, checkersRules, type MatchState, newMatch, turnLength } from './table-rules.ts';
import type {
  CheckersLobby,
  CheckersMatch,
  Invitation,
  InviteOptions,
  ListedGame,
  LobbySnapshot,
} from './types.ts';

/** Not the topic of version 0.1, whose peers cannot share a table with ours. */
export const LOBBY_TOPIC = 'g:checkers2';
const TABLE_PREFIX = 'ck-';
const INVITATION_MS = 60_000;
const MAX_INVITATIONS_FROM_ONE = 4;
const MAX_INVITED = 32;
const MAX_ENTERED = 256;

const message = v.strictTuple([
  v.picklist(['invite', 'accept', 'decline', 'withdraw']),
  v.pipe(v.string(), v.regex(/^ck-\w{1,7}-\w{1,8}$/)),
]);
type Verb = v.InferOutput<typeof message>[0];
type Reject = (error: unknown) => void;

/** An open invitation. The host's is `sent`, with no `other` until a name is looked up. The guest's has two phases. */
type State =
  | { phase: 'sent'; to: User | string; other?: User; resolve(guest: User): void; reject: Reject }
  | { phase: 'received'; other: User; invitation: Invitation }
  | { phase: 'accepted'; other: User; reject: Reject };

/** The events that end an invitation, and what each phase then tells the other side. */
type Ending = 'begun' | 'failed' | 'cancelled' | 'expired';
const VERB_ON_ENDING: Record<State['phase'], Partial<Record<Ending, Verb>>> = {
  sent: { cancelled: 'withdraw', expired: 'withdraw' },
  received: { cancelled: 'decline' },
  accepted: { cancelled: 'decline', expired: 'decline' },
};

/** Each game's name holds its host's tag, so that nobody can invite to, or call off, another's game. */
const namePrefixOf = (hostId: string) => `${TABLE_PREFIX}${tagOf(hostId).toString(36)}-`;

class Lobby implements CheckersLobby {
  readonly #peer: Peer;
  readonly #open = new Map<string, State & { cancelTimer(): void }>();
  /** A game that we have left stays listed for a moment, and is not one to resume. */
  readonly #entered = new LruMap<string, true>(MAX_ENTERED);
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
    peer.on('gone', (user) => {
      const error = new GameError('withdrawn', `${user.name} has left the room.`);
      for (const [id, { other }] of this.#open) if (other?.id === user.id) this.#end(id, 'failed', error);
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
    const withdraw = () => this.#end(id, 'cancelled', withdrawn);
    signal?.addEventListener('abort', withdraw);
    try {
      const guest = await new Promise<User>((resolve, reject) => {
        const other = typeof to === 'string' ? undefined : to;
        this.#ask(id, to, this.#enter(id, { phase: 'sent', to, other, resolve, reject }));
      });
      this.#end(id, 'begun');
      const players = [ownUser(peer), guest];
      const state = newMatch(players, turnMs, Math.ceil(sharedClock(peer).now()));
      return this.#enterGame(id, () => hostTable(peer, id, checkersRules, { players, state }));
    } finally {
      signal?.removeEventListener('abort', withdraw);
    }
  }

  watch(game: ListedGame | string): CheckersMatch {
    const id = typeof game === 'string' ? game.trim() : game.id;
    return this.#enterGame(id, () => joinTable(this.#peer, id, checkersRules, { spectate: true }));
  }

  resume({ id }: ListedGame): CheckersMatch {
    return this.#enterGame(id, () => joinTable(this.#peer, id, checkersRules));
  }

  close(): void {
    this.#stopHandling?.();
    this.#stopHandling = undefined;
    const error = new GameError('closed', 'The lobby is closed.');
    for (const id of this.#open.keys()) this.#end(id, 'cancelled', error);
  }

  /** A request, so that somebody who has no lobby is found out at once. */
  #ask(id: string, to: User | string, state: State): void {
    const onProgress = (progress: { to: User }) => {
      state.other = progress.to;
      this.#view.changed();
    };
    const declined = (why: string) => new GameError('declined', why);
    const notPlaying = () => declined(`${state.other?.name ?? 'That user'} is not playing checkers.`);
    this.#peer.request(to, LOBBY_TOPIC, ['invite', id], { onProgress }).then(
      (isTaken) => isTaken || this.#end(id, 'failed', declined('They have too many invitations from you.')),
      (error) => this.#end(id, 'failed', error.code === 'no-handler' ? notPlaying() : error),
    );
  }

  #receive(from: User, data: Data): boolean {
    if (!v.is(message, data)) return false;
    const [verb, id] = data;
    const state = this.#open.get(id);
    if (verb === 'invite') return !state && this.#hold(from, id);
    // An acceptance may cross with our withdrawal, which is on its way and will end their wait.
    if (state?.other?.id !== from.id) return false;
    const fail = (error: unknown) => this.#end(id, 'failed', error);
    if (verb === 'decline') fail(new GameError('declined', `${from.name} declined.`));
    else if (verb === 'withdraw') fail(new GameError('withdrawn', `${from.name} withdrew the invitation.`));
    // It stays open while we wait for the clock, so that either side can still call it off.
    else if (state.phase === 'sent') sharedClock(this.#peer).ready.then(() => state.resolve(from), fail);
    return true;
  }

  #hold(from: User, id: string): boolean {
    const held = [...this.#open.keys()].filter((other) => other.startsWith(namePrefixOf(from.id)));
    if (!id.startsWith(namePrefixOf(from.id)) || held.length >= MAX_INVITATIONS_FROM_ONE) return false;
    const decline = () => void (this.#open.get(id)?.phase === 'received' && this.#end(id, 'cancelled'));
    const invitation = { id, from, accept: () => this.#accept(from, id), decline };
    this.#enter(id, { phase: 'received', other: from, invitation });
    return true;
  }

  async #accept(host: User, id: string): Promise<CheckersMatch> {
    if (this.#open.get(id)?.phase !== 'received')
      throw new GameError('withdrawn', 'That invitation is no longer open.');
    this.#entered.set(id, true);
    const table = awaitTable(this.#peer, id, checkersRules, host);
    await new Promise((resolve, reject) => {
      this.#enter(id, { phase: 'accepted', other: host, reject });
      this.#peer.notify(host, LOBBY_TOPIC, ['accept', id]).catch(reject);
      table.ready.then(resolve, reject);
    }).catch((error) => {
      this.#end(id, 'failed', error);
      void table.leave();
      throw error;
    });
    this.#end(id, 'begun');
    return new Match(table);
  }

  #enter(id: string, state: State): State {
    this.#open.get(id)?.cancelTimer();
    const expired = new GameError('timeout', 'The invitation got no answer within a minute.');
    const cancelTimer = this.#peer.clock.after(INVITATION_MS, () => this.#end(id, 'expired', expired));
    this.#open.set(id, Object.assign(state, { cancelTimer }));
    this.#view.changed();
    return state;
  }

  #end(id: string, ending: Ending, error?: unknown): void {
    const state = this.#open.get(id);
    if (!state) return;
    this.#open.delete(id);
    state.cancelTimer();
    const verb = VERB_ON_ENDING[state.phase][ending];
    const to = state.phase === 'sent' ? (state.other ?? state.to) : state.other;
    // If this is lost, their own timer ends it.
    if (verb) this.#peer.notify(to, LOBBY_TOPIC, [verb, id]).catch(() => {});
    if (ending !== 'begun' && state.phase !== 'received') state.reject(error);
    this.#view.changed();
  }

  /** Noted first, since a table that we open is listed before the call returns. */
  #enterGame(id: string, join: () => Table<MatchState | null, Action>): CheckersMatch {
    this.#entered.set(id, true);
    const match = new Match(join());
    this.#view.changed();
    return match;
  }

  #snapshot(): LobbySnapshot {
    const open = [...this.#open.values()];
    const games = listTables(this.#peer)
      .getSnapshot()
      .flatMap(({ name, players }) => (name.startsWith(TABLE_PREFIX) ? { id: name, players } : []));
    const hasOurSeat = ({ players }: ListedGame) => players.some(({ id }) => id === this.#peer.id);
    return {
      invitations: open.flatMap((state) => (state.phase === 'received' ? state.invitation : [])),
      invited: open.flatMap(({ phase, other }) => (phase === 'sent' && other) || []),
      games,
      resumable: games.filter((game) => hasOurSeat(game) && !this.#entered.has(game.id)),
    };
  }
}

const lobbyOf = oncePerPeer((peer) => new Lobby(peer));

/** Takes invitations from now on. A peer has one lobby: calling this again returns it, and reopens it. */
export function checkersLobby(peer: Peer): CheckersLobby {
  return lobbyOf(peer).listen();
}
