import { afterEach, expect, test, vi } from 'vitest';
import { WriteLock } from '../../protocol/link/classic-lock.ts';
import { runStory } from './exhaustive/run.ts';
import { everyTelling } from './exhaustive/search.ts';
import { STORIES } from './exhaustive/stories.ts';

afterEach(() => void vi.restoreAllMocks());

async function search(story, mostMishaps: number) {
  const tellings = [];
  for await (const telling of everyTelling(story, mostMishaps)) tellings.push(telling);
  return { tellings, failed: tellings.filter(({ faults }) => faults.length > 0) };
}

const storiesOf = (peers: number) =>
  Object.keys(STORIES).filter((name) => STORIES[name].parts.length === peers);

test.each(storiesOf(3))('the story "%s" survives the loss of its first three deliveries', async (name) => {
  expect((await runStory(STORIES[name], { 0: 'lose', 1: 'lose', 2: 'lose' })).faults).toEqual([]);
});

test.each(storiesOf(2))('the story "%s" survives any one mishap', async (name) => {
  const story = STORIES[name];
  const { deliveries } = await runStory(story, {});
  const { tellings, failed } = await search(story, 1);
  expect(failed).toEqual([]);
  expect(deliveries).toBeGreaterThan(5);
  expect(tellings).toHaveLength(1 + deliveries * (3 + story.parts.length));
});

test('a second mishap can strike a delivery that only the first brought about', async () => {
  const story = { link: 'lanes', present: 2, parts: [({ send }) => send(1), async () => {}] } as const;
  const { deliveries } = await runStory(story, {});
  const schedules = (await search(story, 2)).tellings.map(({ schedule }) => schedule);
  expect(schedules).toContainEqual({ 0: 'lose', [deliveries]: 'lose' });
  expect(new Set(schedules.map((schedule) => JSON.stringify(schedule))).size).toBe(schedules.length);
});

test("without the tie-break, it finds the late claim that defeats the original's readback", async () => {
  const { handleClaim } = WriteLock.prototype;
  // As in the original, the lock belongs to whoever is in the variable.
  vi.spyOn(WriteLock.prototype, 'handleClaim').mockImplementation(function (claim, nowMs) {
    handleClaim.call(this, claim, nowMs);
    this.holder = claim.alias;
  });
  const { failed } = await search(STORIES.race, 1);
  expect(failed).toContainEqual({ schedule: { 0: 'delay' }, faults: ['nobody won the race for the lock'] });
});
