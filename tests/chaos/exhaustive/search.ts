import { type Mishap, runStory, type Schedule } from './run.ts';
import type { Story } from './stories.ts';

/**
 * Tells the story in every way with up to so many mishaps, of which one at most is a death. Runs repeat exactly,
 * so a mishap changes only what follows it, and each run shows which later deliveries there are to upset.
 */
export async function* everyTelling(
  story: Story,
  mostMishaps: number,
  delayMs?: number,
  schedule: Schedule = {},
): AsyncGenerator<{ schedule: Schedule; faults: string[] }> {
  const { faults, deliveries } = await runStory(story, schedule, delayMs);
  yield { schedule, faults };
  const taken = Object.keys(schedule).map(Number);
  if (taken.length === mostMishaps) return;
  const hasDeath = Object.values(schedule).some((mishap) => typeof mishap === 'number');
  const mishaps: Mishap[] = ['lose', 'repeat', 'delay', ...(hasDeath ? [] : story.parts.keys())];
  for (let delivery = Math.max(-1, ...taken) + 1; delivery < deliveries; delivery++)
    for (const mishap of mishaps)
      yield* everyTelling(story, mostMishaps, delayMs, { ...schedule, [delivery]: mishap });
}
