/** Misbehaviour on purpose. All but the first three are probabilities from 0 to 1. */
export interface Faults {
  /** The same seed and the same input give the same faults. */
  seed?: number;
  /** Replaces the profile's delay from writer to reader. */
  delayMs?: number;
  /** Replaces the profile's jitter: each delay is drawn evenly from delayMs ± jitterMs. */
  jitterMs?: number;
  /** A delivery is lost. */
  loss?: number;
  /** A delivery comes twice. */
  repeat?: number;
  /** A delivery has a digit changed. */
  damage?: number;
  /** A delivery is held back, so that later ones can overtake it. */
  reorder?: number;
  /** A write is lost, and its socket is cut. */
  drop?: number;
  /** A write is lost, and its socket stays open but is dead both ways. */
  stall?: number;
  /** A handshake is not answered with the stored values. */
  missingSnapshot?: number;
}

type ProfileDelay = Required<Pick<Faults, 'delayMs' | 'jitterMs'>>;

const MAX_DELAY_MS = 600_000;

export const FAULT_MAXIMUMS: Required<Faults> = {
  seed: Number.MAX_SAFE_INTEGER,
  delayMs: MAX_DELAY_MS,
  jitterMs: MAX_DELAY_MS,
  loss: 1,
  repeat: 1,
  damage: 1,
  reorder: 1,
  drop: 1,
  stall: 1,
  missingSnapshot: 1,
};

/** What is in force when nothing misbehaves: only the profile's own delay. */
export function noFaults({ delayMs, jitterMs }: ProfileDelay): Required<Omit<Faults, 'seed'>> {
  return {
    delayMs,
    jitterMs,
    loss: 0,
    repeat: 0,
    damage: 0,
    reorder: 0,
    drop: 0,
    stall: 0,
    missingSnapshot: 0,
  };
}

function checkFault(name: string, value: unknown): void {
  if (!Object.hasOwn(FAULT_MAXIMUMS, name)) {
    throw new RangeError(`There is no fault "${name}". Use ${Object.keys(FAULT_MAXIMUMS).join(', ')}.`);
  }
  const max = FAULT_MAXIMUMS[name as keyof Faults];
  const min = name === 'seed' ? -max : 0;
  if (typeof value !== 'number' || !(value >= min && value <= max)) {
    throw new RangeError(`The fault "${name}" must be a number from ${min} to ${max}, not ${value}.`);
  }
}

/** The faults in force, and the seeded dice that decide when they strike. */
export class FaultDice {
  readonly faults: Required<Faults>;
  /** Whether any fault can change what a reader gets, as opposed to when. */
  altersDeliveries = false;
  #state = 1;
  #profile: ProfileDelay;
  #isJitterGiven = false;

  constructor(profile: ProfileDelay) {
    this.faults = { seed: 1, ...noFaults(profile) };
    this.#profile = profile;
  }

  clear(): void {
    this.#isJitterGiven = false;
    this.merge({ ...noFaults(this.#profile), jitterMs: undefined });
  }

  merge(changes: Faults): void {
    const given = Object.entries(changes).filter(([, value]) => value !== undefined);
    for (const [name, value] of given) checkFault(name, value);
    const faults = Object.assign(this.faults, Object.fromEntries(given));
    // The profile's jitter must not outlive its delay: `delayMs: 0` alone means an instant link.
    this.#isJitterGiven ||= changes.jitterMs !== undefined;
    if (!this.#isJitterGiven) faults.jitterMs = Math.min(this.#profile.jitterMs, faults.delayMs);
    if (changes.seed !== undefined) this.#state = changes.seed | 0;
    this.altersDeliveries = faults.loss + faults.repeat + faults.damage + faults.reorder > 0;
  }

  /** Mulberry32: evenly from 0 up to, but not including, 1. */
  roll(): number {
    this.#state = (this.#state + 0x6d2b79f5) | 0;
    let bits = Math.imul(this.#state ^ (this.#state >>> 15), this.#state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  }

  strikes(probability: number): boolean {
    return probability > 0 && this.roll() < probability;
  }

  drawDelayMs(): number {
    const { delayMs, jitterMs } = this.faults;
    return jitterMs === 0 ? delayMs : Math.max(0, delayMs + (2 * this.roll() - 1) * jitterMs);
  }

  /** Changes one digit to another, so that the value is different but still a number. */
  damaged(value: string): string {
    const start = Math.floor(this.roll() * value.length);
    for (let step = 0; step < value.length; step++) {
      const place = (start + step) % value.length;
      const digit = value.charCodeAt(place) - 48;
      if (digit < 0 || digit > 9) continue;
      const wrong = (digit + 1 + Math.floor(this.roll() * 9)) % 10;
      return value.slice(0, place) + wrong + value.slice(place + 1);
    }
    return value;
  }
}
