import type { User } from '../../../protocol/user.ts';
import { GameError } from '../errors.ts';
import { isOnline, isPresent, ownUser } from '../per-peer.ts';
import { type Announcement, type Branch, beats } from './branch.ts';
import type { TableContext } from './context.ts';
import { Follower } from './follower.ts';
import { Keeper } from './keeper.ts';
import type { Ledger } from './ledger.ts';
import { MAX_MEMBERS, type Message, type PackedLedger, type Request } from './messages.ts';
import { Requests } from './requests.ts';
import type { TableHandler } from './router.ts';
import { TICK_MS } from './timings.ts';

/** How long a newcomer calls for a table's keeper before it opens the table itself. */
const SEEK_MS = 3000;

/** Decides whether this peer keeps a table or follows it, and whose branch it is on. */
export class Membership<State, Move> implements TableHandler {
  readonly requests: Requests<State, Move>;
  wantsSeat: boolean;
  readonly #context: TableContext<State, Move>;
  readonly #cheats = new Set<string>();
  #role: Keeper<State, Move> | Follower<State, Move> | undefined;
  #asked: { id: string; againAtMs: number } | undefined;
  #openAtMs: number;
  #tickedAtMs: number;
  /** Whether somebody else opens the table, and sends us its snapshot unasked. */
  #invited = false;
  #wantsToLeave = false;
  /** Set once our last moves have been settled. */
  #leaving = false;

  constructor(context: TableContext<State, Move>, wantsSeat: boolean) {
    this.#context = context;
    this.wantsSeat = wantsSeat;
    this.requests = new Requests(context, (request) => this.#deliver(request));
    this.#tickedAtMs = context.peer.clock.now();
    this.#openAtMs = this.#tickedAtMs + SEEK_MS;
  }

  /** `undefined` until we have a snapshot. */
  get branch(): Branch | undefined {
    const role = this.#role;
    const keeperId = role instanceof Follower ? role.keeperId : this.#context.peer.id;
    return role && this.#context.ledger.branch(keeperId, role.term);
  }

  expectSnapshotFrom(id: string): void {
    this.#invited = true;
    this.#asked = { id, againAtMs: this.#context.peer.clock.now() + this.#context.timings.retryMs };
  }

  keep(ledger: Ledger<State, Move>): void {
    const keeper = new Keeper(this.#context, Math.min((this.#role?.term ?? 0) + 1, 2 ** 32 - 1));
    this.#role = keeper;
    this.#context.commit(ledger);
    keeper.welcome(ownUser(this.#context.peer), this.wantsSeat);
    keeper.tick(this.#context.peer.clock.now());
    this.requests.keeperChanged();
  }

  tick(): void {
    const { peer, clock, ledger } = this.#context;
    const role = this.#role;
    const nowMs = peer.clock.now();
    const overslept = nowMs - this.#tickedAtMs > 4 * TICK_MS;
    this.#tickedAtMs = nowMs;
    if (!isOnline(peer) || overslept) {
      this.#openAtMs = nowMs + SEEK_MS;
      role?.resetTimeouts();
    } else if (!role) this.#seek(nowMs);
    else if (role instanceof Keeper) role.tick(nowMs);
    else if (clock.isReady && !this.#leaving && role.shouldTakeOver(nowMs)) this.keep(ledger.unchanged());
    this.requests.advance();
  }

  onSeeker(id: string): void {
    if (this.#role instanceof Keeper) this.#role.announceSoon();
    // Of those who come at once, the lowest id opens the table.
    else if (id < this.#context.peer.id) this.#openAtMs = this.#context.peer.clock.now() + SEEK_MS;
  }

  onRejoin(): void {
    if (this.#wantsToLeave) this.#context.close();
  }

  onAnnouncement(announcement: Announcement): void {
    const role = this.#role;
    const isOwn = role instanceof Follower && role.isOwn(announcement);
    if (isOwn ? role.hear(announcement, this.#context.peer.clock.now()) : this.#prefers(announcement)) {
      this.#askForSnapshot(announcement.keeperId);
    }
  }

  onMessage(from: User, message: Message): void {
    const role = this.#role;
    if (message[0] === 'snapshot') this.#consider(from.id, message[1], message[2]);
    else if (!role) {
      if (message[0] === 'refused') this.#failToJoin(from.id, `is full: it holds ${MAX_MEMBERS} people`);
    } else if (role instanceof Keeper) {
      if (this.#leaving) return;
      if (message[0] === 'hello') role.welcome(from, message[1]);
      else if (message[0] === 'bye') role.dismiss(from.id);
      else if (message[0] === 'move' || message[0] === 'sit') role.take(from.id, message);
    } else if (role.keeperId === from.id && !role.cheated) {
      if (message[0] === 'refused') this.requests.refused(message[1]);
      if (message[0] !== 'events' || message[1] !== role.term) return;
      if (role.apply(message[2], message[3], this.#context.peer.clock.now())) this.#askForSnapshot(from.id);
      if (role.cheated && this.#cheats.size < MAX_MEMBERS) this.#cheats.add(from.id);
    }
  }

  /** Resolves once the others have been told, as far as they can be. */
  async sayGoodbye(): Promise<void> {
    this.#wantsToLeave = true;
    await this.requests.drained;
    this.#leaving = true;
    const role = this.#role;
    if (role instanceof Keeper) {
      role.dismiss(this.#context.peer.id);
      if (this.#context.ledger.members.length === 0) this.#context.router.unlist(this.#context.name);
      await role.drain();
    } else {
      const keeperId = role?.keeperId ?? this.#asked?.id;
      if (keeperId !== undefined) await this.#context.send(keeperId, ['bye']);
    }
  }

  stop(): void {
    this.#leaving = true;
    if (this.#role instanceof Keeper) this.#role.stop();
  }

  #seek(nowMs: number): void {
    const { peer, router, clock, name, ledger } = this.#context;
    if (this.#invited || this.#leaving) return;
    const keeperId = router.lastAnnouncement(name)?.keeperId;
    const mayBeOpen = peer.users.length > 0 && nowMs < this.#openAtMs;
    if (keeperId !== undefined && isPresent(peer, keeperId)) this.#askForSnapshot(keeperId);
    // A table whose keeper has just gone stays listed for a while, in which one of its members takes over.
    else if (keeperId !== undefined || mayBeOpen || !clock.isReady) router.seek(name);
    else this.keep(ledger.opened([], ledger.state));
  }

  #prefers(branch: Branch): boolean {
    const role = this.#role;
    if (this.#leaving || this.#cheats.has(branch.keeperId)) return false;
    if (role instanceof Follower) return role.isOwn(branch) || role.prefers(branch);
    return !this.branch || beats(branch, this.branch);
  }

  #askForSnapshot(id: string): void {
    const { peer, timings } = this.#context;
    if (this.#leaving || peer.clock.now() < (this.#asked?.againAtMs ?? -Infinity)) return;
    const asked = { id, againAtMs: peer.clock.now() + timings.retryMs };
    this.#asked = asked;
    void this.#context.send(id, ['hello', this.wantsSeat]).then((arrived) => {
      asked.againAtMs = peer.clock.now() + (arrived ? timings.retryMs : timings.lagMs);
    });
  }

  #consider(keeperId: string, term: number, packed: PackedLedger): void {
    const { peer } = this.#context;
    let ledger: Ledger<State, Move>;
    try {
      ledger = this.#context.ledger.unpack(packed);
    } catch {
      this.#failToJoin(keeperId, 'is playing by other rules. Use another name');
      return;
    }
    const branch = ledger.branch(keeperId, term);
    const me = ledger.member(peer.id);
    if (!me || !this.#prefers(branch)) return;
    if (this.#role instanceof Keeper) this.#role.stop();
    this.#role = new Follower(this.#context, branch);
    this.#asked = undefined;
    // We may have had a seat on the branch that lost. If none is left, we watch until `sit` is called.
    if (me.seat === undefined && ledger.seatFor(me.user) === undefined) this.wantsSeat = false;
    if (me.seat === undefined && this.wantsSeat) this.#askForSnapshot(keeperId);
    this.#context.commit(ledger);
    this.requests.keeperChanged();
  }

  #failToJoin(keeperId: string, why: string): void {
    if (this.#role || this.#asked?.id !== keeperId) return;
    this.#context.router.sendRefusal(keeperId, this.#context.name, ['bye']);
    this.#context.close(new GameError('refused', `The table ${this.#context.name} ${why}.`));
  }

  async #deliver(request: Request): Promise<boolean> {
    // Not from inside a listener, which may be running in the middle of another event.
    await undefined;
    const role = this.#role;
    if (!(role instanceof Keeper)) return role !== undefined && this.#context.send(role.keeperId, request);
    if (!role.take(this.#context.peer.id, request)) this.requests.refused(request[1]);
    return true;
  }
}
