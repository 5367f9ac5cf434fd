import { isPresent } from '../per-peer.ts';
import type { Ballot } from './ballot.ts';
import type { TableContext } from './context.ts';
import { type Event, MAX_BATCH, type Message } from './messages.ts';

const CROWD_NEWCOMERS = 8;

/** All that a keeper tells its members. Each message is the same for everybody who gets it. */
export class Feed<State, Move> {
  readonly #context: TableContext<State, Move>;
  readonly #ballot: Ballot;
  /** Called as events leave. Returns a bit for each seat that is to acknowledge them. */
  readonly #onSend: () => number;
  readonly #needSnapshot: Set<string>;
  readonly #gettingSnapshot = new Set<string>();
  readonly #sending = new Set<Promise<unknown>>();
  #unsent: Event[] = [];
  #eventsAtMs = Infinity;
  #gatherUntilMs: number;
  #cancelTimer = () => {};
  #stopped = false;

  constructor(context: TableContext<State, Move>, ballot: Ballot, onSend: () => number) {
    this.#context = context;
    this.#ballot = ballot;
    this.#onSend = onSend;
    this.#needSnapshot = new Set(this.#others());
    // All who were looking for a table that has just opened will ask at once.
    const waitMs = this.#needSnapshot.size === 0 ? context.timings.gatherMs : 0;
    this.#gatherUntilMs = context.peer.clock.now() + waitMs;
  }

  /** Takes the event that has just become the head of the log. */
  push(event: Event): void {
    const { peer, log, timings } = this.#context;
    const nowMs = peer.clock.now();
    const waitMs = log.head.canWait() ? timings.batchMs : 0;
    const isEntry = event[0] === 'arrived' || event[0] === 'sat';
    const sendAtMs = Math.max(nowMs + waitMs, isEntry ? this.#gatherUntilMs : nowMs);
    this.#eventsAtMs = Math.min(this.#eventsAtMs, sendAtMs);
    for (const ids of [this.#needSnapshot, this.#gettingSnapshot]) {
      for (const id of ids) if (!log.head.member(id)) ids.delete(id);
    }
    if (this.#unsent.push(event) === MAX_BATCH) this.#sendEvents();
    this.schedule();
  }

  sendSnapshotTo(id: string): void {
    const { peer, timings } = this.#context;
    const isNew = id !== peer.id && !this.#gettingSnapshot.has(id) && !this.#needSnapshot.has(id);
    if (isNew) this.#needSnapshot.add(id);
    // While a crowd keeps coming, a little more waiting spares a second snapshot for the last few.
    const nowMs = peer.clock.now();
    if (isNew && nowMs < this.#gatherUntilMs && this.#needSnapshot.size >= CROWD_NEWCOMERS) {
      this.#gatherUntilMs = Math.max(this.#gatherUntilMs, nowMs + timings.gatherMs / 2);
    }
    this.schedule();
  }

  /** Call before a move is numbered, so that a player who has just sat down gets it as an event. */
  bringPlayersIn(): void {
    const { peer, log } = this.#context;
    if (!log.head.playerIds.some((id) => this.#needSnapshot.has(id) && isPresent(peer, id))) return;
    this.#sendEvents();
    this.#sendSnapshots();
  }

  /** Stops keeping events back. */
  hurry(): void {
    this.#eventsAtMs = -Infinity;
    this.schedule();
  }

  /** Sends the events that were kept back, and then the message. */
  sendInOrder(ids: readonly string[], message: Message): void {
    this.#sendEvents();
    if (ids.some((id) => this.#needSnapshot.has(id))) this.#sendSnapshots();
    this.#send(ids, message);
  }

  /** Resolves once all that was pushed has been sent, or has failed to be. */
  async drain(): Promise<void> {
    this.#sendEvents();
    this.#sendSnapshots();
    await Promise.all(this.#sending);
  }

  /** Call when time has passed, or somebody may have returned. */
  schedule(): void {
    const { peer } = this.#context;
    this.#cancelTimer();
    const atMs = Math.min(this.#eventsAtMs, this.#snapshotsAtMs());
    if (this.#stopped || atMs === Infinity) return;
    // Even at once is by a timer, so that the events of one step share a message.
    this.#cancelTimer = peer.clock.after(Math.max(atMs - peer.clock.now(), 0), () => {
      const nowMs = Math.max(atMs, peer.clock.now());
      if (nowMs >= this.#eventsAtMs) this.#sendEvents();
      if (nowMs >= this.#snapshotsAtMs()) this.#sendSnapshots();
      this.schedule();
    });
  }

  stop(): void {
    this.#stopped = true;
    this.#cancelTimer();
  }

  #snapshotsAtMs(): number {
    const isAwaited = [...this.#needSnapshot].some((id) => isPresent(this.#context.peer, id));
    return isAwaited ? this.#gatherUntilMs : Infinity;
  }

  /** The library keeps what is sent to a player who is away, so one who returns misses nothing. */
  #sendEvents(): void {
    const { log } = this.#context;
    const events = this.#unsent.splice(0);
    this.#eventsAtMs = Infinity;
    if (events.length === 0) return;
    const firstSeq = log.head.seq - events.length + 1;
    const ids = this.#others().filter((id) => !this.#needSnapshot.has(id));
    this.#send(ids, ['events', this.#ballot.term, firstSeq, this.#onSend(), events]);
  }

  #sendSnapshots(): void {
    const { peer, log, timings } = this.#context;
    const ids = this.#others().filter((id) => isPresent(peer, id) && this.#needSnapshot.delete(id));
    if (ids.length === 0) return;
    this.#gatherUntilMs = peer.clock.now() + timings.gatherMs;
    for (const id of ids) this.#gettingSnapshot.add(id);
    const { epoch, term } = this.#ballot;
    this.#send(ids, ['snapshot', epoch, term, log.committed.moves, log.isolated, log.head.pack()]);
  }

  /** Players first: on the classic link the order decides who waits. */
  #others(): string[] {
    const { peer, log } = this.#context;
    const ids = new Set([...log.head.playerIds, ...log.head.members.map(({ user }) => user.id)]);
    return [...ids].filter((id) => id !== peer.id);
  }

  #send(ids: readonly string[], message: Message): void {
    const { router, name, log } = this.#context;
    for (const [id, delivery] of router.sendToAll(ids, name, message)) {
      const settled = delivery.then((arrived) => {
        this.#sending.delete(settled);
        if (message[0] === 'snapshot') this.#gettingSnapshot.delete(id);
        if (!arrived && log.head.member(id)) this.#needSnapshot.add(id);
      });
      this.#sending.add(settled);
    }
  }
}
