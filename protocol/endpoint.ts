import type { Mail } from './channel/channels.ts';
import { type ErrorCode, notSent, type User } from './errors.ts';
import type { EndpointEvent, Outgoing, Reporter, Stats, Tracer } from './events.ts';
import type { Profile } from './limits.ts';
import type { Link, LinkClass, Write } from './link/link.ts';
import { RoomVariables } from './link/variables.ts';
import { SocketDoubt } from './socket-doubt.ts';
import { Stack, type StackOptions } from './stack.ts';
import type { Wrapping } from './wire/frame.ts';

/** After this long without a server, the list is emptied and waiting messages fail. */
const LONGEST_OUTAGE_MS = 60_000;
/** A socket that lasted this long was a success, whatever ended it. */
export const STEADY_SOCKET_MS = 3000;
/** A snapshot may come in pieces, and the first piece may mislead. */
const OBSTACLE_SETTLE_MS = 150;

export interface EndpointOptions extends StackOptions {
  profile: Profile;
  /** Whether something else closes a socket that has died silently. */
  isSocketWatched: boolean;
  stats: Stats;
}

/** One peer's side of the protocol, with no I/O. Call `handleTime` and `pollWrite` at `deadlineMs`. */
export class Endpoint {
  readonly stack: Stack;
  #link!: Link;
  readonly #random: () => number;
  readonly #room: RoomVariables;
  readonly #doubt: SocketDoubt;
  readonly #profile: Profile;
  readonly #reporter: Reporter;
  #events: EndpointEvent[] = [];
  #offlineSinceMs: number | undefined = -Infinity;
  #connectedAtMs = -Infinity;
  /** Sockets that open only to close again do not end an outage. */
  #outageSinceMs = Infinity;
  #wroteAtMs = -Infinity;
  #obstacle: { explanation: string; atMs: number } | undefined;

  constructor(options: EndpointOptions) {
    const { profile, random, stats } = options;
    const emit = (event: EndpointEvent): void => void this.#events.push(event);
    const trace: Tracer = (step, text) => emit({ type: 'trace', step, text });
    this.#profile = profile;
    this.#reporter = { stats, trace, emit };
    this.stack = new Stack(options, this.#reporter);
    this.#room = new RoomVariables(options.link, profile.variables);
    this.#doubt = new SocketDoubt(this.stack.roster.members, options.isSocketWatched);
    this.#random = random;
  }

  /** Call this before connecting. A key, or the code for a link, may take a while to get. */
  attach(Link: LinkClass, wrapping: Wrapping): void {
    const { trace } = this.#reporter;
    const parts = { profile: this.#profile, room: this.#room, random: this.#random };
    this.#link = new Link({ ...parts, traffic: this.stack, wrapping, trace });
  }

  /** How long a message may go without progress. */
  get patienceMs(): number {
    return this.#link.patienceMs(this.stack.roster.members.size);
  }

  /** After `stack.leave()`: whether the goodbyes are written and the lock is given back. */
  get hasLeft(): boolean {
    return !this.#link.isEngaged && !this.stack.wantsWrite('all', Infinity);
  }

  /** Throws if the recipient is not listed, or could not read the message. */
  send(outgoing: Outgoing, nowMs: number): void {
    const channel = this.stack.channels.get(outgoing.to.id);
    if (!channel) throw notSent('peer-left', `${outgoing.to.name} is no longer in the room.`);
    channel.send(outgoing, nowMs);
    this.stack.channels.wake(channel);
  }

  abort(outgoing: Outgoing, code: ErrorCode, text: string): void {
    this.stack.channels.get(outgoing.to.id)?.abort(outgoing, code, text);
  }

  /** Whether part of a message has come from that user since then, and the rest has not. */
  isReceivingFrom(user: User, sinceMs: number): boolean {
    const channel = this.stack.channels.get(user.id);
    return !!channel && channel.dataHeardAtMs > sinceMs && channel.receiver.bufferedDigits > 0;
  }

  locks(nowMs: number): { variable: string; holder: User | undefined }[] {
    const { self, roster } = this.stack;
    return (this.#link?.locks(nowMs) ?? []).map(({ variable, holder }) => {
      if (holder === undefined) return { variable, holder };
      const { id, name } = holder === self.alias ? self.identity : (roster.memberAt(holder)?.user ?? {});
      return { variable, holder: { id: id ?? `#${holder}`, name: name ?? '?' } };
    });
  }

  handleConnect(nowMs: number): void {
    this.stack.handleConnect(nowMs - (this.#offlineSinceMs ?? nowMs), nowMs);
    this.#offlineSinceMs = undefined;
    this.#connectedAtMs = nowMs;
    this.#link.handleConnect(nowMs);
    this.#doubt.handleConnect(nowMs);
  }

  handleDisconnect(nowMs: number): void {
    if (this.#offlineSinceMs !== undefined) return;
    this.#offlineSinceMs = nowMs;
    const wasOfUse =
      nowMs - this.#connectedAtMs >= STEADY_SOCKET_MS || this.stack.heardAtMs > this.#connectedAtMs;
    this.#outageSinceMs = wasOfUse ? nowMs : Math.min(this.#outageSinceMs, nowMs);
  }

  handleVariable(name: string, value: string, nowMs: number): void {
    const { stats, trace } = this.#reporter;
    this.#doubt.handleVariable(nowMs);
    this.stack.arrival.handleVariable(nowMs);
    this.#room.add(name, value);
    if (!this.stack.arrival.isComplete) {
      const explanation = this.#room.obstacle();
      const atMs = this.#obstacle?.atMs ?? nowMs + OBSTACLE_SETTLE_MS;
      this.#obstacle = explanation ? { explanation, atMs } : undefined;
    }
    const frame = this.#link.handleVariable(name, value, nowMs);
    if (typeof frame === 'object') {
      stats.framesRead++;
      this.stack.handleFrame(frame, nowMs);
    } else if (frame === 'junk' || frame === 'unreadable') {
      stats[frame]++;
      trace(
        'junk',
        `ignoring ${frame === 'junk' ? 'a value that fails its check' : 'an unreadable frame'} in ${name}`,
      );
    }
  }

  handleTime(nowMs: number): void {
    const { roster, channels, heartbeat, arrival } = this.stack;
    const { emit } = this.#reporter;
    if (this.#offlineSinceMs !== undefined) {
      if (nowMs < this.#outageSinceMs + LONGEST_OUTAGE_MS) return;
      for (const member of roster.members.values()) roster.remove(member, 'disconnected');
    } else if (this.#obstacle) {
      if (nowMs >= this.#obstacle.atMs) emit({ type: 'room-taken', explanation: this.#obstacle.explanation });
    } else if (roster.greeter.isLeaving) {
      return;
    } else if (nowMs >= this.#doubt.deadlineMs()) {
      emit({ type: 'doubt-socket' });
      this.handleDisconnect(nowMs);
    } else {
      channels.handleTime(nowMs, roster.slackMs, this.patienceMs);
      roster.handleTime(nowMs, heartbeat.silenceLimitMs);
      if (nowMs < arrival.completesAtMs()) return;
      arrival.isComplete = true;
      emit({ type: 'joined' });
    }
  }

  pollWrite(nowMs: number): Write | undefined {
    const isBlocked = this.#offlineSinceMs !== undefined || this.#obstacle;
    if (isBlocked || nowMs < this.#wroteAtMs + this.#profile.writeIntervalMs) return undefined;
    const write = this.#link.pollWrite(nowMs);
    if (!write) return undefined;
    this.#reporter.stats.writes++;
    this.stack.arrival.handleWrite(nowMs);
    this.stack.roster.slackMs = this.#link.intervalMs;
    return write;
  }

  /** Call once a write has gone. Composing a long frame takes time, and the pause must come after it. */
  handleWritten(nowMs: number): void {
    this.#wroteAtMs = nowMs;
  }

  get hasEvents(): boolean {
    return this.#events.length > 0;
  }

  pollEvents(): EndpointEvent[] {
    return this.#events.splice(0);
  }

  pollMail(nowMs: number): Mail[] | undefined {
    return this.stack.channels.pollMail(nowMs);
  }

  deadlineMs(nowMs: number): number {
    const { roster, channels, heartbeat, arrival, state, self } = this.stack;
    if (this.#offlineSinceMs !== undefined) {
      return roster.members.size > 0 ? this.#outageSinceMs + LONGEST_OUTAGE_MS : Infinity;
    }
    if (this.#obstacle) return this.#obstacle.atMs;
    const writeAtMs = Math.max(this.#link.writeAtMs(nowMs), this.#wroteAtMs + this.#profile.writeIntervalMs);
    if (roster.greeter.isLeaving) return writeAtMs;
    // What is due already is waiting for the link, which `writeAtMs` accounts for.
    const dueLater = [heartbeat.dueAtMs(), state.dueAtMs(), self.helloDueAtMs].filter((atMs) => atMs > nowMs);
    return Math.min(
      writeAtMs,
      ...dueLater,
      channels.deadlineMs(roster.slackMs, this.patienceMs),
      roster.deadlineMs(heartbeat.silenceLimitMs),
      this.#doubt.deadlineMs(),
      arrival.completesAtMs(),
    );
  }
}
