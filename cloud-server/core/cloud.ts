import { type Client, Connection, type Headers } from './connection.ts';
import { FaultDice, type Faults } from './faults.ts';
import { Link } from './link.ts';
import { MemoryStore } from './memory-store.ts';
import { Counts, type Observer } from './observer.ts';
import { type ProfileName, resolveSettings, type Settings } from './profiles.ts';
import {
  checkHeaders,
  checkName,
  checkRoomId,
  checkUser,
  checkValue,
  droppedOnPurpose,
  notAMessage,
  overLimit,
  protocolError,
  quote,
  type Refusal,
  slowReader,
  stalledOnPurpose,
  tooFast,
  tooFastToMerge,
} from './refusals.ts';
import { type Broadcast, Relay } from './relay.ts';
import type { Room, Update } from './room.ts';
import { Rooms } from './rooms.ts';
import type { Change, Store } from './store.ts';
import { Throttle } from './throttle.ts';
import {
  type ClientMessage,
  HEARTBEAT_LINE,
  limitsLine,
  parseClientLine,
  setLine,
  type Value,
} from './wire.ts';

export type { Client, Connection, Faults, ProfileName, Settings };

export interface CloudOptions extends Partial<Settings> {
  /** Default: `scratch`. Any other setting given here replaces the profile's. */
  profile?: ProfileName;
  faults?: Faults;
}

/** A cloud variable server with no sockets, timers or clock of its own. */
export class Cloud {
  readonly profile: ProfileName;
  readonly settings: Settings;
  readonly rooms: Rooms;
  /** Every connection that has not closed, by its id. */
  readonly connections = new Map<number, Connection>();
  readonly counts = new Counts();
  readonly observers = new Set<Observer>();
  #dice: FaultDice;
  #link: Link;
  #relay: Relay;
  #throttle: Throttle;

  constructor(
    { profile = 'scratch', faults = {}, ...overrides }: CloudOptions = {},
    store: Store = new MemoryStore(),
    broadcast?: Broadcast,
  ) {
    const settings = resolveSettings(profile, overrides);
    this.profile = profile;
    this.settings = settings;
    this.#dice = new FaultDice(settings);
    this.#dice.merge(faults);
    this.#link = new Link(settings, this.#dice, (reader, nowMs) => this.refuse(reader, slowReader, nowMs));
    this.#relay = new Relay(settings, this.#link, broadcast);
    this.#throttle = new Throttle(settings, (writer, update, nowMs) => {
      const refusal = writer.room && this.rooms.write(writer.room, update, nowMs);
      if (refusal) this.refuse(writer, refusal, nowMs);
    });
    this.rooms = new Rooms(settings, store, {
      joined: (connection, room, nowMs) => this.#handleJoined(connection, room, nowMs),
      changed: (room, change, nowMs) => this.#announce(room, change, nowMs),
    });
  }

  get faults(): Readonly<Required<Faults>> {
    return this.#dice.faults;
  }

  /** Changes the faults that are named, and leaves the rest. */
  setFaults(faults: Faults, nowMs: number): void {
    this.#link.changeFaults(() => this.#dice.merge(faults), nowMs);
  }

  /** Ends every fault, and goes back to the profile's delay. */
  clearFaults(nowMs: number): void {
    this.#link.changeFaults(() => this.#dice.clear(), nowMs);
  }

  connect(client: Client, nowMs: number, headers?: Headers): Connection {
    const { maxClients } = this.settings;
    const connection = new Connection(++this.counts.connections, client, nowMs);
    this.connections.set(connection.id, connection);
    const refusal =
      this.connections.size > maxClients
        ? overLimit('clients', `The server already has its ${maxClients} clients.`)
        : headers && checkHeaders(headers, this.settings);
    if (refusal) this.refuse(connection, refusal, nowMs);
    return connection;
  }

  handleText(connection: Connection, text: string, nowMs: number): void {
    for (let start = 0, end = 0; start < text.length && connection.state === 'open'; start = end + 1) {
      end = text.indexOf('\n', start);
      if (end === -1) end = text.length;
      const line = text.slice(start, end).trim();
      if (line === '') continue;
      let message = parseClientLine(line);
      if (!message) {
        // Pretty-printed JSON spreads one message over the rest of the frame.
        message = parseClientLine(text.slice(start));
        end = text.length;
      }
      if (message) this.handleMessage(connection, message, nowMs);
      else this.refuse(connection, notAMessage(line), nowMs);
    }
  }

  handleMessage(connection: Connection, message: ClientMessage, nowMs: number): void {
    if (connection.state !== 'open') return;
    const refusal =
      message.method === 'handshake'
        ? this.#handshake(connection, message, nowMs)
        : this.#write(connection, message, nowMs);
    if (refusal) this.refuse(connection, refusal, nowMs);
  }

  handleClose(connection: Connection, nowMs: number): void {
    connection.state = 'closed';
    this.connections.delete(connection.id);
    this.#leave(connection, nowMs);
  }

  /** Delivers whatever is due. */
  handleTime(nowMs: number): void {
    this.#throttle.releaseDue(nowMs);
    this.#relay.flushDue(nowMs);
    this.#link.deliverDue(nowMs);
  }

  /** When `handleTime` next has work: Infinity if nothing waits. */
  nextDeadlineMs(): number {
    return Math.min(this.#throttle.nextDueMs(), this.#relay.nextDueMs(), this.#link.nextDueMs());
  }

  /** Shows a client that it is still in its room, if it asked to be shown. */
  sendHeartbeat({ wantsHeartbeats, room, client }: Connection): void {
    if (wantsHeartbeats && room) client.send(HEARTBEAT_LINE);
  }

  refuse(connection: Connection, refusal: Refusal, nowMs: number): void {
    if (connection.state === 'closed') return;
    const { refusalsByKind } = this.counts;
    refusalsByKind.set(refusal.kind, (refusalsByKind.get(refusal.kind) ?? 0) + 1);
    for (const observer of this.observers) observer.refused?.(connection, refusal);
    if (refusal.closeCode === undefined) return;
    // A slow reader is dropped in the middle of a broadcast, which cannot take new writes.
    if (refusal === slowReader) this.#throttle.discard(connection);
    if (refusal.isSentAsText) connection.client.send(refusal.reason);
    this.handleClose(connection, nowMs);
    connection.client.close(refusal.closeCode, refusal.reason);
  }

  #handshake(connection: Connection, message: ClientMessage, nowMs: number): Refusal | undefined {
    if (connection.room) return protocolError('Send only one handshake on a connection.');
    const refusal = checkRoomId(message.project_id, this.settings) ?? checkUser(message.user);
    if (refusal) return refusal;
    connection.user = message.user as string;
    connection.wantsHeartbeats = message.asks === 'heartbeats';
    if (message.asks === 'limits') connection.client.send(limitsLine(this.settings));
    return this.rooms.join(connection, `${message.project_id}`, nowMs);
  }

  #handleJoined(connection: Connection, room: Room, nowMs: number): void {
    this.#relay.addReader(room, connection, nowMs);
    for (const observer of this.observers) observer.joined?.(connection, room);
    this.sendHeartbeat(connection);
    if (connection.client.hears?.() === false) return;
    if (room.variables.size === 0 || this.#dice.strikes(this.faults.missingSnapshot)) return;
    const lines = [...room.variables].map(([name, value]) => setLine(name, value));
    this.#link.sendIntact(connection, lines.join('\n'), nowMs);
  }

  #leave(connection: Connection, nowMs: number): void {
    this.#throttle.release(connection, nowMs);
    const { room } = connection;
    if (!room) return;
    connection.room = undefined;
    this.#relay.removeReader(room, connection);
    this.rooms.leave(connection, room, nowMs);
    for (const observer of this.observers) observer.left?.(connection, room);
  }

  #write(connection: Connection, message: ClientMessage, nowMs: number): Refusal | undefined {
    const { settings } = this;
    const { room, id: writerId } = connection;
    const { method, name, value } = message;
    if (!room) return protocolError(`Send a handshake before ${quote(method)}.`);
    const isInTime = this.#throttle.admits(connection, nowMs);
    if (this.#dice.strikes(this.faults.drop)) return droppedOnPurpose;
    if (this.#dice.strikes(this.faults.stall)) return this.#stall(connection, nowMs);
    if (method === 'rename' || method === 'delete')
      return isInTime ? this.#renameOrDelete(room, message, writerId, nowMs) : tooFastToMerge(settings);
    if (method !== 'set' && method !== 'create') return protocolError(`There is no method ${quote(method)}.`);
    const refusal = checkName(name, settings) ?? checkValue(name, value, settings);
    if (refusal) return refusal;
    const update = { name: name as string, value: value as Value, writerId };
    if (!isInTime) {
      this.refuse(connection, tooFast(update.name, settings), nowMs);
      if (this.#throttle.hold(connection, update)) return undefined;
    }
    return this.rooms.write(room, update, nowMs);
  }

  #stall(connection: Connection, nowMs: number): undefined {
    this.refuse(connection, stalledOnPurpose, nowMs);
    connection.state = 'stalled';
    this.#leave(connection, nowMs);
    connection.client.stall?.();
  }

  #renameOrDelete(room: Room, message: ClientMessage, writerId: number, nowMs: number): Refusal | undefined {
    const { method, name, new_name } = message;
    if (!this.settings.appliesRenameAndDelete || typeof name !== 'string') return undefined;
    const newName = method === 'rename' ? (new_name as string) : undefined;
    const refusal = method === 'rename' ? checkName(newName, this.settings) : undefined;
    return refusal ?? this.rooms.write(room, { name, value: undefined, newName, writerId }, nowMs);
  }

  #announce(room: Room, change: Change, nowMs: number): void {
    this.counts.writes++;
    for (const observer of this.observers) observer.changed?.(room, change);
    if (change.value === undefined) return;
    this.counts.deliveries += Math.max(0, room.connections.size - Math.sign(change.writerId));
    this.#relay.add(room, change as Update, nowMs);
  }
}
