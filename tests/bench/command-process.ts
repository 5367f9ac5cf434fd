import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { show } from './figure.ts';
import { CLI, childrenCpuUs } from './server-process.ts';

const TELLS_PEAK_MEMORY =
  'data:text/javascript,import{writeSync}from"node:fs";process.on("exit",()=>writeSync(3,String(process.resourceUsage().maxRSS)))';

export function startCommand(args: string[]) {
  const child = spawn(process.execPath, ['--import', TELLS_PEAK_MEMORY, CLI, ...args], {
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
  });
  const startUs = childrenCpuUs();
  const peakKiB = once(child.stdio[3], 'data');
  const cost = once(child, 'close').then(async ([code]) => {
    if (code !== 0) throw new Error(`cloudpost ${args.join(' ')} ended with ${code}`);
    const seconds = (childrenCpuUs() - startUs) / 1e6;
    return `${show(seconds, 's')}, ${show(Number(`${await peakKiB}`) / 1024, 'MiB')}`;
  });
  return {
    child,
    lines: createInterface(child.stdout),
    /** The processor time of all that ended meanwhile, which includes its own children, and its peak memory. */
    cost,
  };
}
