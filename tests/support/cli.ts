import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));

/** Starts the built `cloudpost` command, and kills it when the test ends. */
export function startCli(args: string[], env: Record<string, string> = {}) {
  const child = spawn(process.execPath, [CLI, ...args], { env: { ...process.env, ...env } });
  onTestFinished(() => void child.kill('SIGKILL'));
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream].setEncoding('utf8').on('data', (text) => {
      output[stream] += text;
    });
  }
  const exited = once(child, 'close').then(([code, signal]) => ({ code, signal, ...output }));

  /** Resolves with the first match in all that the stream has printed. */
  async function printed(pattern: RegExp, stream: 'stdout' | 'stderr' = 'stdout') {
    for (let ended = false; ; ) {
      const match = pattern.exec(output[stream]);
      if (match) return match;
      if (ended) throw new Error(`Exited without printing ${pattern}:\n${output.stdout}${output.stderr}`);
      ended = await Promise.race([once(child[stream], 'data').then(() => false), exited.then(() => true)]);
    }
  }
  return { child, output, exited, printed };
}

export function runCli(args: string[], env: Record<string, string> = {}) {
  const { child, exited } = startCli(args, env);
  child.stdin.end();
  return exited;
}
