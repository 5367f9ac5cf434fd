import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

/** `CLOUDPOST_CLI` names the `dist/cli.js` of an installed copy instead. */
export const CLI = process.env.CLOUDPOST_CLI ?? fileURLToPath(new URL('../../dist/cli.js', import.meta.url));
const US_PER_TICK = 10_000;

/** A server under test. Without its process id, only what clients can see is measured. */
export interface Target {
  url: string;
  pid?: number;
}

export async function startHost(folder: string) {
  const flags = ['--profile', 'host', '--port', '0', '--data', folder];
  // A development dependency brings in `bufferutil`, which an install lacks.
  const env = { ...process.env, WS_NO_BUFFER_UTIL: '1' };
  const child = spawn(process.execPath, [CLI, 'serve', ...flags], { env });
  let log = '';
  child.stderr.on('data', (text) => {
    log = `${log}${text}`.slice(-1000);
  });
  const exited = once(child, 'close');
  const [printed] = await Promise.race([once(child.stdout, 'data'), exited]);
  const url = /ws:\/\/\S+/.exec(`${printed}`)?.[0];
  if (!url) throw new Error(`The server did not start (${child.signalCode ?? child.exitCode}): ${log}`);
  async function stop(signal: NodeJS.Signals = 'SIGTERM') {
    child.kill(signal);
    await exited;
  }
  return { url, pid: child.pid, stop };
}

/** Linux only, like `memoryKiB`. */
function userAndSystemUs(pid: number | undefined, firstField: number): number {
  if (pid === undefined || process.platform !== 'linux') return Number.NaN;
  const afterName = readFileSync(`/proc/${pid}/stat`, 'utf8').replace(/^.*\) /s, '');
  const [user = 0, system = 0] = afterName.split(' ').slice(firstField).map(Number);
  return (user + system) * US_PER_TICK;
}

/** User and system time of all the process's threads. */
export const cpuUs = ({ pid }: Target): number => userAndSystemUs(pid, 11);

/** The same for all of our own children that have ended. */
export const childrenCpuUs = (): number => userAndSystemUs(process.pid, 13);

/** Resident memory: now (`VmRSS`), or at its highest so far (`VmHWM`). */
export function memoryKiB({ pid }: Target, field: 'VmRSS' | 'VmHWM' = 'VmRSS'): number {
  if (pid === undefined || process.platform !== 'linux') return Number.NaN;
  return Number.parseInt(readFileSync(`/proc/${pid}/status`, 'utf8').split(`${field}:`)[1] ?? '', 10);
}
