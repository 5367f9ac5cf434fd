import type { Cloud } from '../core/cloud.ts';
import type { Change, Variables } from '../core/store.ts';
import { readRoom } from '../core/stored-rooms.ts';
import type { Value } from '../core/wire.ts';
import type { Preview, RoomReport, Write } from './report.ts';
import { type Answer, StorePoll } from './store-poll.ts';

const MAX_WRITES_A_REPORT = 500;
/** Scratch's longest value is shown whole. */
const PREVIEW_LENGTH = 256;

function preview(value: Value): Preview {
  const text = `${value}`;
  return { text: text.slice(0, PREVIEW_LENGTH), length: text.length };
}

/** The room that one console has open. Watching a stored room does not bring it into memory. */
export class RoomWatch {
  readonly id: string;
  #cloud: Cloud;
  #writes: Write[] = [];
  #skippedWrites = 0;
  #stored = new StorePoll<Variables>();

  constructor(cloud: Cloud, id: string) {
    this.#cloud = cloud;
    this.id = id;
  }

  note({ name, value, writerId }: Change): void {
    if (this.#writes.length >= MAX_WRITES_A_REPORT) this.#skippedWrites++;
    else
      this.#writes.push({
        atMs: Date.now(),
        clientId: writerId,
        user: this.#cloud.connections.get(writerId)?.user,
        name,
        value: value === undefined ? value : preview(value),
      });
  }

  refresh(): void {
    this.#stored.forget();
  }

  takeReport(): RoomReport {
    const connections = [...(this.#cloud.rooms.byId.get(this.id)?.connections ?? [])];
    const { value: variables, trouble } = this.#variables();
    const report = {
      id: this.id,
      clients: connections.map(({ id, user, client }) => ({ id, user, address: client.address ?? '' })),
      variables: variables && [...variables].map(([name, value]) => ({ name, value: preview(value) })),
      trouble,
      writes: this.#writes,
      skippedWrites: this.#skippedWrites,
    };
    this.#writes = [];
    this.#skippedWrites = 0;
    return report;
  }

  #variables(): Answer<Variables> {
    const { rooms } = this.#cloud;
    const room = rooms.byId.get(this.id);
    if (!room?.isLoaded) return this.#stored.latest(this.id, () => readRoom(rooms, this.id));
    this.refresh();
    return { value: room.variables };
  }
}
