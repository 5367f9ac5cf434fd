import type { Compressors } from '../codec/compressors.ts';
import type { Reporter } from '../events.ts';
import type { Member } from '../roster/contact.ts';
import type { FrameRecord } from '../wire/records.ts';
import { readBeacon } from './beacons.ts';
import { StateReader } from './state.ts';

/** A beacon that arrives this soon after we connect may have lain in a variable, and would mislead a clock. */
const SNAPSHOT_MS = 300;

/** Reads what users write to everyone: states and beacons. */
export class BroadcastReader {
  readonly #compressors: Compressors;
  readonly #reporter: Reporter;
  readonly #byMember = new WeakMap<Member, { state: StateReader; beaconAtMs: number }>();
  #liveFromMs = 0;

  constructor(compressors: Compressors, reporter: Reporter) {
    this.#compressors = compressors;
    this.#reporter = reporter;
  }

  handleConnect(nowMs: number): void {
    this.#liveFromMs = nowMs + SNAPSHOT_MS;
  }

  handleRecords(member: Member, records: FrameRecord[], nowMs: number): void {
    const known = this.#byMember.get(member) ?? { state: new StateReader(this.#compressors), beaconAtMs: -1 };
    this.#byMember.set(member, known);
    const earlierBeaconAtMs = known.beaconAtMs;
    const from = member.user;
    try {
      for (const record of records) {
        const state = record.type === 'state' && known.state.handlePart(record);
        if (state) this.#reporter.emit({ type: 'state', from, data: state.data });
        if (record.type !== 'beacon' || record.writtenAtMs <= earlierBeaconAtMs) continue;
        const { writtenAtMs } = record;
        known.beaconAtMs = writtenAtMs;
        if (nowMs < this.#liveFromMs) continue;
        const beacon = { from, ...readBeacon(record), writtenAtMs, receivedAtMs: nowMs };
        this.#reporter.emit({ type: 'beacon', beacon });
      }
    } catch {
      this.#reporter.stats.junk++;
    }
  }
}
