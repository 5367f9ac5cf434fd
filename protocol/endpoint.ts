import { Beacons } from './beacons.ts';
import { type PieceWriterClass, Sharing } from './broadcast/sharing.ts';
import { Channels } from './channel/channels.ts';
import { Compression } from './channel/compression.ts';
import { LossSigns } from './channel/loss-signs.ts';
import type { Compressors, Precompressed } from './codec/compressors.ts';
import type { ErrorCode } from './errors.ts';
import type { EndpointEvent, ReceivedMessage, Send, Stats } from './events.ts';
import type { LinkName, Profile } from './limits.ts';
import { LanesLink } from './link/lanes.ts';
import type { Link, LinkClass, LinkParts, Write } from './link/link.ts';
import { RoomVariables } from './link/variables.ts';
import { Packer } from './packer.ts';
import type { Context, Part, PartClass } from './part.ts';
import type { Payload } from './payload.ts';
import { Greeter } from './roster/greeter.ts';
import { Handshake } from './roster/handshake.ts';
import { Heartbeat } from './roster/heartbeat.ts';
import { Joining } from './roster/joining.ts';
import { Outage } from './roster/outage.ts';
import { Queues } from './roster/queues.ts';
import { Roster } from './roster/roster.ts';
import { type Identity, Self } from './roster/self.ts';
import { SocketMonitor } from './socket-monitor.ts';
import { States } from './states.ts';
import type { User } from './user.ts';
import { openWrapping, type Wrapping } from './wire/frame.ts';
import { RECORD_KINDS } from './wire/records.ts';

export interface EndpointOptions {
  identity: Identity;
  link: LinkName;
  profile: Profile;
  /** The server's own, which may be stricter than the profile's. */
  lonelyMs: Profile['lonelyMs'];
  graceMs: number;
  compressors: Compressors;
  stats: Stats;
  random(): number;
}

/** One peer's side of the protocol, with no I/O. Call `handleTime` and `pollWrite` at `deadlineMs`. */
export class Endpoint {
  readonly #context: Context;
  readonly #parts: Part[] = [];
  readonly #partsByClass = new Map<PartClass, Part>();
  readonly #linkParts: LinkParts;
  #link: Link;
  readonly #roster: Roster;
  readonly #handshake: Handshake;
  readonly #joining: Joining;
  readonly #monitor: SocketMonitor;
  readonly #outage: Outage;
  readonly #events: EndpointEvent[] = [];
  #nextWriteAtMs = -Infinity;

  constructor({ identity, link, profile, lonelyMs, graceMs, compressors, stats, random }: EndpointOptions) {
    const emit = (event: EndpointEvent): void => void this.#events.push(event);
    const trace: Context['trace'] = (step, text) => emit({ type: 'trace', step, text });
    const context = {
      profile,
      compressors,
      stats,
      random,
      emit,
      trace,
      part: this.part.bind(this),
    } as Context;
    const roster = new Roster(new Self(identity, random), graceMs, context, this.#parts);
    const room = new RoomVariables(link, profile.variables);
    const frames = new Packer(context, this.#parts);
    const notice = (text: string): void => emit({ type: 'notice', text });
    this.#linkParts = { roster, frames, room, profile, wrapping: openWrapping, random, trace, notice };
    this.#link = new LanesLink(this.#linkParts);
    this.#context = Object.assign(context, { roster, room, link: this.#link });
    this.#roster = roster;
    this.#joining = new Joining(context);
    this.#monitor = new SocketMonitor(context, lonelyMs);
    this.#outage = new Outage(context);
    this.#handshake = new Handshake(context, this.#parts);
    this.#parts.push(roster, this.#joining, this.#outage);
    this.part(Heartbeat);
    for (const kind of RECORD_KINDS) if (kind.part) this.part(kind.part);
  }

  /** How long a message may go without progress. */
  get patienceMs(): number {
    return this.#link.patienceMs;
  }

  /** Until then, someone who is not listed may just be far away. */
  get answersDueAtMs(): number {
    return this.#joining.answersDueAtMs;
  }

  /** No input can bring a write forward to before this. */
  get restsUntilMs(): number {
    return Math.max(this.#nextWriteAtMs, this.#link.restsUntilMs);
  }

  get hasUnconfirmed(): boolean {
    return this.#parts.some((part) => part.hasUnconfirmed);
  }

  /** After `leave`: whether the goodbyes are written and the lock is given back. */
  hasLeft(nowMs: number): boolean {
    return !this.#link.isEngaged && !this.#linkParts.frames.wantsWrite('all', nowMs);
  }

  isSuspected(user: User): boolean {
    return this.#roster.members.get(user.id)?.suspicion.isSuspected ?? false;
  }

  /** Whether a newcomer may be about to take the user's name. */
  isInDoubt(user: User): boolean {
    return this.#roster.members.get(user.id)?.suspicion.isHurried ?? false;
  }

  /** Gives up a project that is away, since a namesake looks like the same player after a reload. Returns whether it was one. */
  dropReloadedProject(user: User): boolean {
    const member = this.#roster.away.get(user.id);
    if (!member || member.capabilities.mayKeepMessages) return false;
    this.#roster.remove(member, 'replaced');
    return true;
  }

  /** In a large room, a user who is out of touch could otherwise stay listed for a minute. */
  probe(user: User, nowMs: number): void {
    this.#roster.members.get(user.id)?.suspicion.suspect('silent', nowMs);
  }

  /** Whether we are out of touch with that user, or part of a message has come since then and the rest has not. */
  mayBeHeldUp(user: User, sinceMs: number): boolean {
    const isOutOfTouch = this.#outage.isOffline || this.#roster.away.has(user.id) || this.isSuspected(user);
    return isOutOfTouch || this.part(Channels).isReceivingFrom(user, sinceMs);
  }

  locks(nowMs: number): { variable: string; holder: User | undefined }[] {
    return this.#link.locks(nowMs).map(({ variable, holder }) => {
      return { variable, holder: holder === undefined ? undefined : this.#roster.userAt(holder) };
    });
  }

  /** How a feature that only some programs use adds itself. */
  part<Instance extends Part>(partClass: PartClass<Instance>): Instance {
    let part = this.#partsByClass.get(partClass);
    if (!part) {
      part = new partClass(this.#context);
      this.#partsByClass.set(partClass, part);
      this.#parts.push(part);
    }
    return part as Instance;
  }

  /** Throws if the recipient is not listed, or could not read the message. */
  send(send: Send, nowMs: number): void {
    this.part(Channels).send(send, nowMs);
  }

  abort(send: Send, code: ErrorCode, text: string): void {
    this.part(Channels).abort(send, code, text);
  }

  /** A message is acknowledged only after this, so not calling it holds its sender back. */
  confirm(message: ReceivedMessage, nowMs: number): void {
    this.part(Channels).confirm(message, nowMs);
  }

  /** Makes the message's send fail. */
  refuse(message: ReceivedMessage, nowMs: number): void {
    this.part(Channels).refuse(message, nowMs);
  }

  setState(payload: Payload): void {
    this.part(States).set(payload);
  }

  beacon(topic: string, data: unknown): void {
    this.part(Beacons).set(topic, data);
  }

  /** For when someone who should be here has not answered. */
  repeatHello(atMs: number): void {
    this.#roster.self.repeatHello(atMs);
  }

  /** From now on only acknowledgements and goodbyes are written. */
  leave(nowMs: number): void {
    for (const part of this.#parts) part.handleLeave?.(nowMs);
  }

  /** Call it once, before connecting. It takes whatever is slow to work out or to load. */
  prepare({ Link, seal, resumeTag }: { Link?: LinkClass; seal?: Wrapping; resumeTag?: string }): void {
    this.#linkParts.wrapping = seal ?? openWrapping;
    this.#roster.self.resumeTag = resumeTag;
    if (Link) this.#link = new Link(this.#linkParts);
    Object.assign(this.#context, { link: this.#link });
  }

  /** For when the server has stated its limits. */
  handleProfile(profile: Profile): void {
    this.#context.profile = profile;
    this.#linkParts.profile = profile;
    this.#linkParts.room.limit = profile.variables;
  }

  /** The answer to a `needs-piece-writer` event: nothing, if it could not be fetched. */
  handlePieceWriter(Writer: PieceWriterClass | undefined): void {
    this.part(Sharing).handleWriter(Writer);
  }

  /** The answer to a `compress` event. */
  handleCompressed(payload: Payload, result: Precompressed): void {
    this.part(Compression).handleResult(payload, result);
  }

  handleConnect(nowMs: number): void {
    const downtimeMs = this.#outage.downtimeMs(nowMs);
    for (const part of this.#parts) part.handleConnect?.(downtimeMs, nowMs);
    this.#link.handleConnect(nowMs);
    this.#monitor.handleConnect(nowMs);
  }

  handleDisconnect(nowMs: number): void {
    this.#outage.handleDisconnect(nowMs);
  }

  /** After our program has been frozen, which is an outage too. */
  handleThaw(nowMs: number): void {
    for (const member of this.#roster.members.values()) this.#roster.resume(member, nowMs);
  }

  handleVariable(name: string, value: string, nowMs: number): void {
    const { stats, trace, emit } = this.#context;
    const isLive = this.#linkParts.room.handleValue(name, value);
    this.#monitor.handleVariable(nowMs);
    this.#joining.handleVariable(nowMs);
    const frame = this.#link.handleVariable(name, value, nowMs, isLive);
    if (typeof frame === 'object') {
      stats.framesRead++;
      this.part(LossSigns).handleFrame(frame);
      this.part(Queues).handleRead(value.length, frame.from, nowMs);
      this.#handshake.handleFrame(frame, nowMs);
    } else if (frame === 'junk' || frame === 'unreadable') {
      stats[frame]++;
      const what = frame === 'junk' ? 'a value that fails its check' : 'an unreadable frame';
      trace('junk', `ignoring ${what} in ${name}`);
      if (frame === 'unreadable' && isLive) emit({ type: 'unreadable' });
    }
  }

  handleTime(nowMs: number): void {
    if (this.#isActive && nowMs >= this.#monitor.deadlineMs()) {
      this.#context.emit({ type: 'socket-stalled' });
      this.#monitor.handleStall();
      this.handleDisconnect(nowMs);
    }
    for (const part of this.#running) part.handleTime?.(nowMs);
  }

  pollWrite(nowMs: number): Write | undefined {
    if (!this.#mayWrite || nowMs < this.#nextWriteAtMs) return undefined;
    const write = this.#joining.tieBreaker ?? this.#link.pollWrite(nowMs);
    if (!write) return undefined;
    this.#context.stats.writes++;
    this.#joining.handleWrite(write, nowMs);
    this.part(Queues).handleWrite(write.value.length, nowMs);
    return write;
  }

  /** Call once a write has gone. Packing a long frame takes time, and the pause must come after it. */
  handleWritten(nowMs: number): void {
    this.#nextWriteAtMs = nowMs + this.#linkParts.profile.writeIntervalMs;
  }

  pollEvents(): EndpointEvent[] {
    return this.#events.splice(0);
  }

  deadlineMs(nowMs: number): number {
    let deadlineMs = Infinity;
    if (this.#mayWrite)
      deadlineMs = Math.max(
        this.#joining.tieBreaker ? nowMs : this.#link.writeAtMs(nowMs),
        this.#nextWriteAtMs,
      );
    if (this.#isActive) deadlineMs = Math.min(deadlineMs, this.#monitor.deadlineMs());
    for (const part of this.#running) {
      // A write that is due already is waiting for the link, which is counted above.
      const writeAtMs = part.writeAtMs?.() ?? nowMs;
      deadlineMs = Math.min(
        deadlineMs,
        part.deadlineMs?.() ?? Infinity,
        writeAtMs > nowMs ? writeAtMs : Infinity,
      );
    }
    return deadlineMs;
  }

  get #mayWrite(): boolean {
    return !this.#outage.isOffline && !this.#joining.isObstructed;
  }

  get #isActive(): boolean {
    return this.#mayWrite && !this.part(Greeter).isLeaving;
  }

  /** The parts for which time passes. */
  get #running(): Part[] {
    if (this.#isActive) return this.#parts;
    return this.#outage.isOffline
      ? [this.#outage, this.#roster]
      : this.#joining.isObstructed
        ? [this.#joining]
        : [];
  }
}
