import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Argument, program } from 'commander';
import { measureKills, measureSlowReaders } from './server-endurance.ts';
import { measureConnections, measureRelay } from './server-load.ts';
import { startHost, type Target } from './server-process.ts';

type Figures = Record<string, number | boolean>;

const SCENARIOS: Record<string, (target: Target, seconds: number) => Promise<Figures>> = {
  connections: measureConnections,
  crowd: (target, seconds) => measureRelay(target, 1, 128, seconds),
  rooms: (target, seconds) => measureRelay(target, 50, 16, seconds),
  pairs: (target, seconds) => measureRelay(target, 500, 2, seconds),
  'slow-readers': (target) => measureSlowReaders(target, 1000),
};
const NAMES = [...Object.keys(SCENARIOS), 'kills'];

program
  .name('npm run bench:server --')
  .description(
    'Measures `cloudpost serve --profile host` with storage on, and optionally another server beside it.',
  )
  .addArgument(new Argument('[scenarios...]', 'default: all').choices(NAMES))
  .option('--compare <url>', 'another server on this machine, such as ws://127.0.0.1:9081')
  .option('--pid <n>', "that server's process id, to measure its CPU and memory too", Number)
  .option('--seconds <n>', 'how long to measure each load', Number, 5)
  .parse();
const { compare, pid, seconds } = program.opts();
if (compare && !/^ws:\/\/(127(\.\d+){3}|\[::1\]|localhost):\d+\/?$/.test(compare)) {
  program.error('--compare takes only a server on this machine, such as ws://127.0.0.1:9081.');
}
if (!(seconds > 0) || Number.isNaN(pid)) program.error('--seconds and --pid take a number.');

function rounded(figures: Figures): Figures {
  const round = (value: number | boolean) =>
    typeof value === 'number' && !Number.isInteger(value) ? Number(value.toPrecision(3)) : value;
  return Object.fromEntries(Object.entries(figures).map(([name, value]) => [name, round(value)]));
}

async function run(name: string, folder: string): Promise<Record<string, Figures>> {
  const measure = SCENARIOS[name];
  if (!measure) return { cloudpost: rounded(await measureKills(folder, 50)) };
  const server = await startHost(folder);
  const cloudpost = rounded(await measure(server, seconds).finally(server.stop));
  return compare
    ? { cloudpost, [compare]: rounded(await measure({ url: compare, pid }, seconds)) }
    : { cloudpost };
}

for (const name of program.args.length > 0 ? program.args : NAMES) {
  const folder = mkdtempSync(join(tmpdir(), 'cloudpost-bench-'));
  console.log(name);
  console.table(await run(name, folder).finally(() => rmSync(folder, { recursive: true })));
}
