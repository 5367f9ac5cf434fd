import { packBytes, unpackBytes } from '../codec/packed.ts';
import type { Draft, Source } from '../draft.ts';
import { notSent } from '../errors.ts';
import { MAX_BEACON_BYTES, MAX_WAITING_BEACONS } from '../limits.ts';
import { type Data, MESSAGE_KIND, toLetter, toMessage, toUtf8 } from '../message.ts';
import type { BeaconRecord } from '../wire/records.ts';

/** Small values for everyone, written once and stamped with the moment of writing. */
export class BeaconWriter implements Source {
  readonly #waitingByTopic = new Map<string, string>();

  set(topic: string, data: unknown): void {
    const limitBytes = MAX_BEACON_BYTES - toUtf8(topic).length;
    if (limitBytes < 0)
      throw notSent('too-large', `A beacon and its topic may hold ${MAX_BEACON_BYTES} bytes.`);
    const { bytes } = toMessage(data, { role: 'notification', id: 0, topic }, limitBytes);
    if (this.#waitingByTopic.size >= MAX_WAITING_BEACONS && !this.#waitingByTopic.has(topic)) {
      throw notSent('queue-full', `${MAX_WAITING_BEACONS} beacons are waiting already. Use fewer topics.`);
    }
    this.#waitingByTopic.set(topic, packBytes(bytes));
  }

  wantsWrite(): boolean {
    return this.#waitingByTopic.size > 0;
  }

  fill(draft: Draft): void {
    for (const [topic, digits] of this.#waitingByTopic) {
      if (!draft.add([{ type: 'beacon', writtenAtMs: Math.round(draft.atMs), digits }])) return;
      this.#waitingByTopic.delete(topic);
    }
  }
}

/** Throws if the beacon is malformed. */
export function readBeacon({ digits }: BeaconRecord): { topic: string; data: Data } {
  const { envelope, data } = toLetter({ kind: MESSAGE_KIND.enveloped, bytes: unpackBytes(digits) });
  return { topic: envelope?.topic ?? '', data };
}
