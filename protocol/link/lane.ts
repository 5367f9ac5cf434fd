/** A lane left idle for this long is free again. Lowering it makes slow writers change lanes more. */
export const LANE_IDLE_MS = 1000;

/** Who has been writing in one lane. */
export class Lane {
  readonly variable: string;
  /** From 1. */
  readonly number: number;
  holder: number | undefined;
  usedAtMs = -Infinity;
  holdsLongFrame = false;
  #isRepeated = false;

  constructor(variable: string, number: number) {
    this.variable = variable;
    this.number = number;
  }

  handleFrame(writer: number, nowMs: number): void {
    this.#isRepeated = writer === this.holder;
    this.holder = writer;
    this.usedAtMs = nowMs;
  }

  isFree(nowMs: number): boolean {
    return nowMs - this.usedAtMs >= LANE_IDLE_MS;
  }

  /** Whether its holder is staying there, and did not just write one frame in passing. */
  isKept(nowMs: number): boolean {
    return this.#isRepeated && !this.isFree(nowMs);
  }
}

export function pickFrom<Item>(items: readonly Item[], random: () => number): Item | undefined {
  return items.length > 0 ? items[Math.floor(random() * items.length)] : undefined;
}
