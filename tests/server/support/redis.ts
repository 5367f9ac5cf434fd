import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { onTestFinished } from 'vitest';
import { findProgram } from '../../support/programs.ts';
import { tempFolder } from '../../terminal/temp-folder.ts';
import { eventually } from './servers.ts';

export const redisServer = findProgram('redis-server');

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

export async function startRedis(port?: number) {
  port ??= await freePort();
  const child = spawn(
    redisServer as string,
    ['--bind', '127.0.0.1', '--port', `${port}`, '--save', '', '--requirepass', 'hunter2'],
    { cwd: tempFolder() },
  );
  onTestFinished(() => void child.kill('SIGKILL'));
  let printed = '';
  child.stdout.on('data', (text) => {
    printed += text;
  });
  await eventually(() => printed).toContain('Ready to accept');
  return { port, child, store: `redis://:hunter2@127.0.0.1:${port}` };
}
