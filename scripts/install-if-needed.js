// Makes `npm start` and `npm test` enough on a fresh clone. It runs before anything is installed or compiled.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

function npm(command) {
  console.error(`First running npm ${command}.`);
  // Its output goes to standard error, so that the demo's can be piped.
  const { status } = spawnSync(`npm ${command}`, { shell: true, stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

const { bin, dependencies, devDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
const packages = Object.keys({ ...dependencies, ...devDependencies });

if (!packages.every((name) => existsSync(`node_modules/${name}/package.json`))) npm('ci --include=dev');
if (!existsSync(bin.cloudpost)) npm('run build');
