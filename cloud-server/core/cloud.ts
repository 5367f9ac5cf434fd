import { type Client, Connection, type Headers } from './connection.ts';
import { FaultDice, type Faults } from './faults.ts';
import { Link } from './link.ts';
import { type ProfileName, resolveSettings, type Settings } from './profiles.ts';
import {
  CloseCode,
  extraVariable,
  judgeHeaders,
  judgeName,
  judgeRoomId,
  judgeUser,
  judgeValue,
  overLimit,
  protocolError,
  quote,
  type Refusal,
} from './refusals.ts';
import { Relay } from './relay.ts';
import { Room } from './room.ts';
import { type ClientMessage, parseClientLine, setLine, type Value } from './wire.ts';

export type { Client, Connection, Faults, ProfileName, Settings };

export interface CloudOptions extends Partial<Settings> {
  /** Default: `scratch`. Any other setting given here replaces the profile's. */
  profile?: ProfileName;
  faults?: Faults;
}

/** A cloud variable server with no sockets, timers or clock of its own. */
export class Cloud {
  readonly settings: Settings;
  readonly rooms = new Map<string, Room>();
  #dice: FaultDice;
  #link: Link;
  #relay: Relay;
  #lastId = 0;

  constructor({ profile = 'scratch', faults = {}, ...overrides }: CloudOptions = {}) {
    this.settings = resolveSettings(profile, overrides);
    this.#dice = new FaultDice(this.settings.delayMs, this.settings.jitterMs);
    this.#dice.merge(faults);
    this.#link = new Link(this.settings, this.#dice);
    this.#relay = new Relay(this.settings, this.#link);
  }

  setFaults(faults: Faults): void {
    this.#dice.merge(faults);
  }

  connect(client: Client, nowMs: number, headers?: Headers): Connection {
    const connection = new Connection(++this.#lastId, client, nowMs);
    const refusal = headers && judgeHeaders(headers, this.settings);
    if (refusal) this.refuse(connection, refusal, nowMs);
    return connection;
  }

  handleText(connection: Connection, text: string, nowMs: number): void {
    for (let start = 0, end = 0; start < text.length && connection.state === 'open'; start = end + 1) {
      end = text.indexOf('\n', start);
      if (end === -1) end = text.length;
      const refusal = this.#handleLine(connection, text.slice(start, end), nowMs);
      if (refusal) this.refuse(connection, refusal, nowMs);
    }
  }

  handleClose(connection: Connection, _nowMs: number): void {
    connection.state = 'closed';
    this.#leave(connection);
  }

  /** Delivers whatever is due. */
  handleTime(nowMs: number): void {
    this.#relay.flushDue(nowMs);
    this.#link.deliverDue(nowMs);
  }

  /** When `handleTime` next has work: Infinity if nothing waits. */
  nextDeadlineMs(): number {
    return Math.min(this.#relay.nextDueMs(), this.#link.nextDueMs());
  }

  refuse(connection: Connection, refusal: Refusal, nowMs: number): void {
    if (refusal.closeCode === undefined) return;
    this.handleClose(connection, nowMs);
    connection.client.close(refusal.closeCode, refusal.reason);
  }

  #leave(connection: Connection): void {
    const { room } = connection;
    if (room) room.connections = room.connections.filter((other) => other !== connection);
    connection.room = undefined;
  }

  #handleLine(connection: Connection, line: string, nowMs: number): Refusal | undefined {
    const message = parseClientLine(line);
    if (!message) {
      return line.trim() === ''
        ? undefined
        : protocolError(`Expected JSON with a "method", but got ${quote(line)}.`);
    }
    const { method, name } = message;
    if (method === 'handshake') return this.#handshake(connection, message, nowMs);
    const { room } = connection;
    if (!room) return protocolError(`Send a handshake before ${quote(method)}.`);
    const { writesPerSecond, writeBurst } = this.settings;
    if (!connection.spendWrite(writesPerSecond, writeBurst, nowMs)) {
      return overLimit(
        'rate',
        `Writing too fast: the limit is ${writesPerSecond} a second. Wait between writes.`,
      );
    }
    if (method === 'set' || method === 'create') return this.#set(connection, room, message, nowMs);
    if (method !== 'rename' && method !== 'delete')
      return protocolError(`There is no method ${quote(method)}.`);
    const value = room.variables.get(name as string);
    if (!this.settings.appliesRenameAndDelete || value === undefined) return undefined;
    const refusal = method === 'rename' ? judgeName(message.new_name, this.settings) : undefined;
    if (refusal) return refusal;
    room.variables.delete(name as string);
    if (method === 'rename') room.variables.set(message.new_name as string, value);
    return undefined;
  }

  #handshake(connection: Connection, message: ClientMessage, nowMs: number): Refusal | undefined {
    if (connection.room) return protocolError('Send only one handshake on a connection.');
    const refusal = judgeRoomId(message.project_id, this.settings) ?? judgeUser(message.user);
    if (refusal) return refusal;
    const id = `${message.project_id}`;
    const room = this.rooms.get(id) ?? new Room(id);
    this.rooms.set(id, room);
    if (room.connections.length >= this.settings.maxClientsPerRoom) {
      return overLimit('room-full', `The room already has its ${this.settings.maxClientsPerRoom} clients.`);
    }
    // The snapshot holds what the batch does, and the newcomer must not get it twice.
    this.#relay.flush(room, nowMs);
    connection.user = message.user as string;
    connection.room = room;
    room.connections = [...room.connections, connection];
    if (room.variables.size > 0 && !this.#dice.strikes(this.#dice.faults.missingSnapshot)) {
      const lines = [...room.variables].map(([name, value]) => setLine(name, value));
      this.#link.sendLines(connection, lines.join('\n'), nowMs);
    }
    return undefined;
  }

  #set(connection: Connection, room: Room, message: ClientMessage, nowMs: number): Refusal | undefined {
    const dice = this.#dice;
    if (dice.strikes(dice.faults.drop))
      return { kind: 'fault', reason: 'Dropped on purpose.', closeCode: CloseCode.cut };
    if (dice.strikes(dice.faults.stall)) {
      connection.state = 'stalled';
      this.#leave(connection);
      connection.client.stall?.();
      return undefined;
    }
    const refusal =
      judgeName(message.name, this.settings) ?? judgeValue(message.name, message.value, this.settings);
    if (refusal) return refusal;
    const name = message.name as string;
    const value = message.value as Value;
    if (!room.variables.has(name) && room.variables.size >= this.settings.maxVariables)
      return extraVariable(name, this.settings);
    room.variables.set(name, value);
    this.#relay.add(room, { name, value, line: setLine(name, value), writerId: connection.id }, nowMs);
    return undefined;
  }
}
