import type { Data } from '../../index.ts';

export const CLOCK_TOPIC = 'g:c';
export const MAX_REPORTS = 4;
/** A lag may be days, but a round trip is not, so a report holds only the lag's remainder. */
export const LAG_MODULUS_MS = 2 ** 28;

export const ROLES = ['seeker', 'follower', 'reference'] as const;
/** A seeker has no shared time yet. */
export type Role = (typeof ROLES)[number];

/** What the reference has measured of one peer's beacons. */
export interface Report {
  readonly tag: number;
  readonly lagMs: number;
  readonly slope: number;
  readonly count: number;
}

export interface ClockBeacon {
  readonly role: Role;
  /** Whether the sender wants beacons at the fast rate. */
  readonly settling: boolean;
  /** The reference's shared time less its own clock. Only the reference sends this and the reports. */
  readonly offsetMs: number;
  readonly reports: readonly Report[];
}

export const SETTLING = 4;
export const HEADER_BYTES = 9;
export const REPORT_BYTES = 11;
export const LAG_STEPS_PER_MS = 16;
const SLOPE_STEPS = 1e7;
/** Over 200 years, and small enough that shared times keep fractions of a millisecond. */
export const MAX_OFFSET_MS = 2 ** 43;

export function encodeClockBeacon({ role, settling, offsetMs, reports }: ClockBeacon): Uint8Array {
  const flags = ROLES.indexOf(role) | (settling ? SETTLING : 0);
  if (role !== 'reference') return Uint8Array.of(flags);
  const view = new DataView(new ArrayBuffer(HEADER_BYTES + REPORT_BYTES * reports.length));
  view.setUint8(0, flags);
  view.setFloat64(1, offsetMs);
  reports.forEach(({ tag, lagMs, slope, count }, index) => {
    const at = HEADER_BYTES + REPORT_BYTES * index;
    view.setUint32(at, tag);
    view.setUint32(at + 4, Math.round(lagMs * LAG_STEPS_PER_MS));
    view.setInt16(at + 8, Math.round(slope * SLOPE_STEPS));
    view.setUint8(at + 10, count);
  });
  return new Uint8Array(view.buffer);
}

export function decodeClockBeacon(data: Data): ClockBeacon | undefined {
  if (!(data instanceof Uint8Array) || data.length === 0) return undefined;
  const view = new DataView(data.buffer, data.byteOffset, data.length);
  const role = ROLES[view.getUint8(0) % SETTLING];
  const settling = (view.getUint8(0) & SETTLING) !== 0;
  if (role !== 'reference') return role && { role, settling, offsetMs: 0, reports: [] };
  if (data.length < HEADER_BYTES || !(Math.abs(view.getFloat64(1)) < MAX_OFFSET_MS)) return undefined;
  const reports: Report[] = [];
  for (let at = HEADER_BYTES; at + REPORT_BYTES <= data.length; at += REPORT_BYTES) {
    reports.push({
      tag: view.getUint32(at),
      lagMs: view.getUint32(at + 4) / LAG_STEPS_PER_MS,
      slope: view.getInt16(at + 8) / SLOPE_STEPS,
      count: view.getUint8(at + 10),
    });
  }
  return { role, settling, offsetMs: view.getFloat64(1), reports };
}
