import { seededRandom } from '../../common/seeded-random.ts';
import type { User } from '../index.ts';
import type { SharedClock } from './clock/types.ts';
import type { Observable } from './observable.ts';
import { tagOf } from './per-peer.ts';

export interface Bot {
  stop(): void;
}

export interface Plan {
  /** While this stays the same, the plan is neither made again nor put off. */
  readonly key: string;
  /** On the shared clock. */
  readonly atMs: number;
  readonly act: () => Promise<unknown>;
}

const RETRY_MS = 1000;

/** Carries out whatever `plan` makes of the newest snapshot, one step at a time. */
export function runBot<Snapshot>(
  game: Observable<Snapshot> & { clock: SharedClock },
  plan: (snapshot: Snapshot) => Plan | undefined,
): Bot {
  let current: string | undefined;
  let cancel = () => {};
  const think = () => {
    const next = plan(game.getSnapshot());
    if (next?.key === current) return;
    cancel();
    current = next?.key;
    if (next) schedule(next, next.atMs);
  };
  const schedule = (step: Plan, atMs: number) => {
    cancel = game.clock.at(atMs, () => {
      // A refusal mostly means that the game has moved on, and then there is a new plan already.
      step.act().catch(() => {
        if (current !== step.key) return;
        cancel();
        schedule(step, game.clock.now() + RETRY_MS);
      });
    });
  };
  const unsubscribe = game.subscribe(think);
  think();
  return {
    stop() {
      unsubscribe();
      cancel();
      current = undefined;
    },
  };
}

/** A bot's own dice. A peer's id is random already, and in a simulation the seed decides it. */
export function diceFor({ id }: User, nowMs: number): () => number {
  return seededRandom(tagOf(`${id} ${nowMs}`));
}

export function pickOne<Item>(items: readonly Item[], random: () => number): Item | undefined {
  return items[Math.floor(random() * items.length)];
}
