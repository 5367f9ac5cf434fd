import { Command, InvalidArgumentError, Option } from 'commander';
import { DEFAULT_DELAY_MS, runStory } from './run.ts';
import { everyTelling } from './search.ts';
import { STORIES } from './stories.ts';

const MOST_SHOWN = 5;

function wholeNumber(text: string) {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('Give a whole number.');
  return Number(text);
}

const { story, mishaps, delay, replay } = new Command('npm run exhaust --')
  .addOption(new Option('--story <names...>').choices(Object.keys(STORIES)).default(Object.keys(STORIES)))
  .option('--mishaps <count>', 'the most in one run', wholeNumber, 3)
  .option('--delay <ms>', 'how late a delayed delivery is', wholeNumber, DEFAULT_DELAY_MS)
  .option('--replay <schedule>', 'print every write of one run', (text) => JSON.parse(text))
  .parse()
  .opts();

async function printRun(name: string) {
  const { history, faults } = await runStory(STORIES[name], replay, delay);
  const writes = history.world.machines.flatMap(({ peer, writes }) =>
    writes.map((write) => ({ by: peer.name, ...write })),
  );
  for (const { atMs, by, name, value } of writes.toSorted((a, b) => a.atMs - b.atMs))
    console.log(`${atMs.toFixed(0).padStart(7)} ${by} ${name} = ${value}`);
  console.log(history.incidents, faults);
  return { runs: 1, failed: Math.sign(faults.length) };
}

async function search(name: string) {
  const tally = { runs: 0, failed: 0 };
  for await (const { schedule, faults } of everyTelling(STORIES[name], mishaps, delay)) {
    tally.runs++;
    if (faults.length === 0 || ++tally.failed > MOST_SHOWN) continue;
    console.log(
      `${faults[0]}\n  npm run exhaust -- --story ${name} --delay ${delay} --replay '${JSON.stringify(schedule)}'`,
    );
  }
  console.log(`${name}: ${tally.runs} runs, ${tally.failed} failed`);
  return tally;
}

const total = { runs: 0, failed: 0 };
for (const name of story) {
  const { runs, failed } = await (replay ? printRun(name) : search(name));
  total.runs += runs;
  total.failed += failed;
}
console.log(`In all: ${total.runs} runs, ${total.failed} failed`);
process.exitCode = Math.sign(total.failed);
