import * as v from 'valibot';
import type { WebSocket } from 'ws';
import type { Cloud } from '../core/cloud.ts';
import type { Observer } from '../core/observer.ts';
import { droppedOnPurpose } from '../core/refusals.ts';
import type { Room } from '../core/room.ts';
import { type Change, changesBetween } from '../core/store.ts';
import type { Value } from '../core/wire.ts';
import type { Gateway } from '../shell/gateway.ts';
import type { LastingStore } from '../stores/lasting-store.ts';
import type { RefusalHistory } from './refusal-history.ts';
import type { Command, Preview, Report, RoomReport, Write } from './report.ts';

const REPORT_EVERY_MS = 200;
const MAX_ROOMS_LISTED = 100;
const MAX_WRITES_A_REPORT = 500;
/** Scratch's longest value is shown whole. */
const PREVIEW_LENGTH = 256;

const CommandSchema: v.GenericSchema<unknown, Command> = v.variant('type', [
  v.object({ type: v.literal('watch'), room: v.string() }),
  v.object({ type: v.literal('search'), text: v.string() }),
  v.object({ type: v.literal('faults'), faults: v.record(v.string(), v.number()) }),
  v.object({ type: v.literal('drop'), clientId: v.number() }),
  v.object({ type: v.literal('clear'), room: v.string() }),
]);

function preview(value: Value): Preview {
  const text = `${value}`;
  return { text: text.slice(0, PREVIEW_LENGTH), length: text.length };
}

export interface Watched {
  gateway: Gateway;
  store: LastingStore | undefined;
  refusals: RefusalHistory;
}

/** One open console page. All its work starts when the page connects, and ends when it leaves. */
export class Watcher implements Observer {
  #socket: WebSocket;
  #watched: Watched;
  #roomId: string | undefined;
  #search = '';
  #writes: Write[] = [];
  #skippedWrites = 0;
  #refusalsSent = -1;
  #complaint: string | undefined;

  constructor(socket: WebSocket, watched: Watched) {
    this.#socket = socket;
    this.#watched = watched;
    const { observers } = watched.gateway.cloud;
    const timer = setInterval(() => this.#report(), REPORT_EVERY_MS);
    observers.add(this);
    socket.on('error', () => socket.terminate());
    socket.on('close', () => {
      clearInterval(timer);
      observers.delete(this);
    });
    socket.on('message', (frame) => {
      try {
        const command = v.parse(CommandSchema, JSON.parse(`${frame}`));
        watched.gateway.act((cloud, nowMs) => this.#carryOut(command, cloud, nowMs));
        this.#complaint = undefined;
      } catch (error) {
        this.#complaint = (error as Error).message;
      }
      this.#report();
    });
    this.#report();
  }

  changed(room: Room, { name, value, writerId }: Change): void {
    if (room.id !== this.#roomId) return;
    if (this.#writes.length >= MAX_WRITES_A_REPORT) this.#skippedWrites++;
    else
      this.#writes.push({
        atMs: Date.now(),
        clientId: writerId,
        name,
        value: value === undefined ? value : preview(value),
      });
  }

  #carryOut(command: Command, cloud: Cloud, nowMs: number): void {
    if (command.type === 'watch') {
      this.#roomId = command.room;
      this.#writes = [];
    } else if (command.type === 'search') {
      this.#search = command.text.trim().toLowerCase();
    } else if (command.type === 'faults') {
      cloud.setFaults(command.faults, nowMs);
    } else if (command.type === 'drop') {
      const connection = cloud.connections.get(command.clientId);
      if (connection) cloud.refuse(connection, droppedOnPurpose, nowMs);
    } else {
      const room = cloud.rooms.byId.get(command.room);
      if (!room) throw new Error('That room is not in memory. If it is stored, use: cloudpost room clear');
      cloud.rooms.rewrite(room, changesBetween(room.variables, new Map()), nowMs);
    }
  }

  #report(): void {
    // A page that has stopped reading is sent nothing more, so nothing piles up for it.
    if (this.#socket.bufferedAmount > 0) return;
    const { gateway, store, refusals } = this.#watched;
    const { cloud } = gateway;
    const matching = [...cloud.rooms.byId.values()].filter(({ id }) =>
      id.toLowerCase().includes(this.#search),
    );
    const fullest = matching
      .sort((a, b) => b.connections.size - a.connections.size)
      .slice(0, MAX_ROOMS_LISTED);
    const report: Report = {
      nowMs: Date.now(),
      profile: cloud.profile,
      maxVariables: cloud.settings.maxVariables,
      storeTrouble: store?.trouble,
      totals: { clients: cloud.connections.size, rooms: cloud.rooms.byId.size, writes: cloud.counts.writes },
      faults: cloud.faults,
      rooms: fullest.map(({ id, connections }) => ({ id, clients: connections.size })),
      room: this.#roomId === undefined ? undefined : this.#describeRoom(this.#roomId, cloud),
      refusals: refusals.total === this.#refusalsSent ? undefined : refusals.newestFirst(),
      complaint: this.#complaint,
    };
    this.#socket.send(JSON.stringify(report));
    this.#refusalsSent = refusals.total;
    this.#writes = [];
    this.#skippedWrites = 0;
  }

  #describeRoom(id: string, cloud: Cloud): RoomReport {
    const { connections = [], variables = [] } = cloud.rooms.byId.get(id) ?? {};
    return {
      id,
      clients: [...connections].map(({ id, user, client }) => ({ id, user, address: client.address ?? '' })),
      variables: [...variables].map(([name, value]) => ({ name, value: preview(value) })),
      writes: this.#writes,
      skippedWrites: this.#skippedWrites,
    };
  }
}
