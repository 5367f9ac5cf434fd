import * as v from 'valibot';
import type { WebSocket } from 'ws';
import type { Cloud } from '../core/cloud.ts';
import { noFaults } from '../core/faults.ts';
import type { Observer } from '../core/observer.ts';
import { droppedOnPurpose } from '../core/refusals.ts';
import type { Room } from '../core/room.ts';
import type { Change } from '../core/store.ts';
import { clearRoom } from '../core/stored-rooms.ts';
import type { Gateway } from '../shell/gateway.ts';
import type { PersistentStore } from '../stores/persistent-store.ts';
import type { RefusalHistory } from './refusal-history.ts';
import type { Command, FaultName, Report } from './report.ts';
import { RoomSearch } from './room-search.ts';
import { RoomWatch } from './room-watch.ts';

const REPORT_EVERY_MS = 200;
/** A game that repeats a mistake in a loop would otherwise have the whole list sent in every report. */
const REFUSALS_EVERY_MS = 1000;
/** A phone that has lost its network must not keep one of the few places for consoles. */
const MAX_SILENCE_MS = 15_000;

const CommandSchema: v.GenericSchema<unknown, Command> = v.variant('type', [
  v.object({ type: v.literal('watch'), room: v.string() }),
  v.object({
    type: v.literal('search'),
    text: v.string(),
    page: v.pipe(v.number(), v.integer(), v.minValue(0)),
  }),
  v.object({ type: v.literal('faults'), faults: v.record(v.string(), v.number()) }),
  v.object({ type: v.literal('clear-faults') }),
  v.object({ type: v.literal('drop'), clientId: v.number() }),
  v.object({ type: v.literal('clear'), room: v.string() }),
]);

export interface Watched {
  gateway: Gateway;
  store: PersistentStore | undefined;
  refusals: RefusalHistory;
}

function faultsOn({ faults, settings }: Cloud): FaultName[] {
  const off = noFaults(settings);
  return (Object.keys(off) as FaultName[]).filter((name) => faults[name] !== off[name]);
}

/** One open console page. All its work starts when the page connects, and ends when it leaves. */
export class Watcher implements Observer {
  #socket: WebSocket;
  #watched: Watched;
  #search: RoomSearch;
  #room: RoomWatch | undefined;
  #refusalsSent = { total: -1, atMs: -Infinity };
  #commandsRead = 0;
  #complaint: string | undefined;
  /** When the last report left, until the page's pong shows that it has arrived. */
  #unansweredSinceMs: number | undefined;

  constructor(socket: WebSocket, watched: Watched) {
    this.#socket = socket;
    this.#watched = watched;
    const { observers, rooms } = watched.gateway.cloud;
    this.#search = new RoomSearch(rooms);
    const timer = setInterval(() => this.#report(), REPORT_EVERY_MS);
    observers.add(this);
    socket.on('error', () => socket.terminate());
    socket.on('close', () => {
      clearInterval(timer);
      observers.delete(this);
    });
    socket.on('pong', () => {
      this.#unansweredSinceMs = undefined;
    });
    socket.on('message', (frame) => this.#handleCommand(`${frame}`));
    this.#report();
  }

  changed(room: Room, change: Change): void {
    if (room.id === this.#room?.id) this.#room.note(change);
  }

  #handleCommand(json: string): void {
    this.#commandsRead++;
    this.#complaint = undefined;
    try {
      const command = v.parse(CommandSchema, JSON.parse(json));
      this.#watched.gateway.act((cloud, nowMs) => this.#carryOut(command, cloud, nowMs));
    } catch (error) {
      this.#complaint = (error as Error).message;
    }
    this.#report();
  }

  #carryOut(command: Command, cloud: Cloud, nowMs: number): void {
    if (command.type === 'watch') {
      this.#room = new RoomWatch(cloud, command.room);
    } else if (command.type === 'search') {
      this.#search.turnTo(command.text, command.page);
    } else if (command.type === 'faults') {
      cloud.setFaults(command.faults, nowMs);
    } else if (command.type === 'clear-faults') {
      cloud.clearFaults(nowMs);
    } else if (command.type === 'drop') {
      const connection = cloud.connections.get(command.clientId);
      if (!connection) throw new Error('Nobody was dropped: that player had already left.');
      cloud.refuse(connection, droppedOnPurpose, nowMs);
    } else {
      clearRoom(cloud.rooms, command.room, nowMs).then(
        () => {
          this.#room?.refresh();
          this.#search.refresh();
        },
        (error: Error) => {
          this.#complaint = `The room was not cleared. ${error.message}`;
        },
      );
    }
  }

  /** Only one report is on its way at a time, so a slow link gets fewer of them, and never a queue of old ones. */
  #report(): void {
    const nowMs = performance.now();
    if (this.#unansweredSinceMs !== undefined) {
      if (nowMs - this.#unansweredSinceMs > MAX_SILENCE_MS) this.#socket.terminate();
      return;
    }
    const { gateway, store } = this.#watched;
    const { cloud } = gateway;
    const report: Report = {
      nowMs: Date.now(),
      startedAtMs: performance.timeOrigin,
      commandsRead: this.#commandsRead,
      profile: cloud.profile,
      maxVariables: cloud.settings.maxVariables,
      storeTrouble: store?.trouble,
      totals: { clients: cloud.connections.size, writes: cloud.counts.writes },
      faults: cloud.faults,
      faultsOn: faultsOn(cloud),
      rooms: this.#search.report(),
      room: this.#room?.takeReport(),
      refusals: this.#takeRefusals(nowMs),
      complaint: this.#complaint,
    };
    this.#unansweredSinceMs = nowMs;
    this.#socket.send(JSON.stringify(report));
    this.#socket.ping();
  }

  #takeRefusals(nowMs: number): Report['refusals'] {
    const { total, real, deliberate } = this.#watched.refusals;
    const sent = this.#refusalsSent;
    if (total === sent.total || nowMs - sent.atMs < REFUSALS_EVERY_MS) return undefined;
    this.#refusalsSent = { total, atMs: nowMs };
    return { real: real.report(), deliberate: deliberate.report() };
  }
}
