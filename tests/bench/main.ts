import type { Figure } from './figure.ts';

const SUITES = [
  'efficiency',
  'networks',
  'rooms',
  'crowds',
  'broadcast',
  'presence',
  'outages',
  'scaling',
  'sockets',
  'network-sockets',
  'games',
  'variables',
  'motion',
  'motion-crowd',
  'tenfold',
  'blocks',
  'blocks-presence',
  'blocks-motion',
  'blocks-motion-crowd',
  'blocks-clock',
  'coin-dash',
  'tic-tac-toe',
  'blocks-variables',
  'blocks-talk',
  'browser',
  'simulator',
  'pipe',
  'messages',
  'watch',
  'stored-rooms',
  'add',
  'play',
  'big-games',
];

const chosen = process.argv.length > 2 ? process.argv.slice(2) : SUITES;
const unknown = chosen.find((suite) => !SUITES.includes(suite));
if (unknown) {
  console.error(`There is no suite "${unknown}". Choose from: ${SUITES.join(', ')}.`);
  process.exit(2);
}

for (const suite of chosen) {
  const figures: Figure[] = await (await import(`./${suite}.ts`)).measure();
  console.log(`\n### ${suite}\n\n| Figure | Measured | Target | Compare |\n|---|---|---|---|`);
  for (const { name, value, target = '', met, compare = '' } of figures) {
    console.log(`| ${name} | ${value} | ${target}${met === false ? ' **missed**' : ''} | ${compare} |`);
    if (met === false) process.exitCode = 1;
  }
}
