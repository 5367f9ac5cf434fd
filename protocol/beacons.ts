import { packBytes, unpackBytes } from './codec/packed.ts';
import { notSent } from './errors.ts';
import type { FrameBuilder } from './frame-builder.ts';
import { MAX_BEACON_BYTES, MAX_WAITING_BEACONS } from './limits.ts';
import type { Context, Part } from './part.ts';
import { type Data, fromPayload, PAYLOAD_KIND, toPayload, toUtf8 } from './payload.ts';
import type { Member } from './roster/contact.ts';
import { pad } from './wire/digits.ts';
import { KIND, type RecordKind, WIDTH } from './wire/fields.ts';
import type { FrameRecord } from './wire/records.ts';

/** A beacon that arrives this soon after we connect may have lain in a variable, and would mislead a clock. */
const SNAPSHOT_MS = 300;

export type BeaconRecord = { type: 'beacon'; writtenAtMs: number; digits: string };

/** Small values for everyone, written once and stamped with the moment of writing. */
export class Beacons implements Part {
  readonly writes = 'control';
  readonly #context: Context;
  readonly #waitingByTopic = new Map<string, string>();
  readonly #latestStamps = new WeakMap<Member, number>();
  #liveFromMs = 0;

  constructor(context: Context) {
    this.#context = context;
  }

  set(topic: string, data: unknown): void {
    const limitBytes = MAX_BEACON_BYTES - toUtf8(topic).length;
    if (limitBytes < 0)
      throw notSent('too-large', `A beacon and its topic may hold ${MAX_BEACON_BYTES} bytes.`);
    const { bytes } = toPayload(data, { role: 'notification', id: 0, topic }, limitBytes);
    if (this.#waitingByTopic.size >= MAX_WAITING_BEACONS && !this.#waitingByTopic.has(topic)) {
      throw notSent('queue-full', `${MAX_WAITING_BEACONS} beacons are waiting already. Use fewer topics.`);
    }
    this.#waitingByTopic.set(topic, packBytes(bytes));
  }

  writeAtMs(): number {
    return this.#waitingByTopic.size > 0 ? -Infinity : Infinity;
  }

  fill(frame: FrameBuilder): void {
    for (const [topic, digits] of this.#waitingByTopic) {
      if (!frame.add([{ type: 'beacon', writtenAtMs: Math.round(frame.atMs), digits }])) return;
      this.#waitingByTopic.delete(topic);
    }
  }

  handleConnect(_downtimeMs: number, nowMs: number): void {
    this.#liveFromMs = nowMs + SNAPSHOT_MS;
  }

  handleRecords(records: FrameRecord[], from: Member, nowMs: number): void {
    const earlierStamp = this.#latestStamps.get(from) ?? -1;
    for (const record of records) {
      if (record.type !== 'beacon' || record.writtenAtMs <= earlierStamp) continue;
      const { writtenAtMs } = record;
      this.#latestStamps.set(from, writtenAtMs);
      if (nowMs < this.#liveFromMs) continue;
      try {
        const beacon = { from: from.user, ...readBeacon(record), writtenAtMs, receivedAtMs: nowMs };
        this.#context.emit({ type: 'beacon', beacon });
      } catch {
        this.#context.stats.junk++;
      }
    }
  }
}

/** Throws if the beacon is malformed. */
function readBeacon({ digits }: BeaconRecord): { topic: string; data: Data } {
  const message = fromPayload({ kind: PAYLOAD_KIND.enveloped, bytes: unpackBytes(digits) });
  if (!message?.envelope) throw new RangeError('not a beacon');
  return { topic: message.envelope.topic, data: message.data };
}

export const beaconKind: RecordKind<BeaconRecord> = {
  type: 'beacon',
  codes: [KIND.beacon],
  part: Beacons,
  encode: ({ writtenAtMs, digits }) => pad(writtenAtMs, WIDTH.stamp) + digits,
  decode: (body) => ({ type: 'beacon', writtenAtMs: body.number(WIDTH.stamp), digits: body.digits() }),
  watch(record, writer) {
    const { topic, data } = readBeacon(record);
    writer.report('beacon', `sends a beacon on ${topic}:`, { topic }, data);
  },
};
