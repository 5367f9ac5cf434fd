import { spawn } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import { get, type RequestOptions } from 'node:http';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished } from 'vitest';
import { type CloudServerOptions, startCloudServer } from '../../../cloud-server/index.ts';
import { CLI } from '../../bench/server-process.ts';
import { startCli } from '../../support/cli.ts';
import { tempFolder } from '../../terminal/temp-folder.ts';
import { joinRoom } from './player.ts';

/** A server in this process, closed when the test ends. */
export async function startHost(options: CloudServerOptions = {}) {
  const server = await startCloudServer({ port: 0, profile: 'host', ...options });
  onTestFinished(server.close);
  return server;
}

/** `cloudpost serve` as a process of its own. */
export async function startServe(flags: string[], env: Record<string, string> = {}) {
  const cli = startCli(['serve', '--port', '0', ...flags], env);
  const [, url = '', link = ''] = await cli.printed(/(ws:\S+)[\s\S]*Console +(\S+)\n/);
  return { ...cli, url, link, site: url.replace('ws:', 'http:') };
}

/** The same, for tests that must choose where its output goes. Resolves once it answers on its Unix socket. */
export async function startRedirected(flags: string[], outputs: { stdout?: string; stderr?: string }) {
  const socketPath = join(tempFolder(), 'cloud.sock');
  const descriptors = [outputs.stdout, outputs.stderr].map((path = devNull) => openSync(path, 'w'));
  const child = spawn(process.execPath, [CLI, 'serve', '--port', socketPath, ...flags], {
    stdio: ['ignore', ...descriptors],
  });
  for (const descriptor of descriptors) closeSync(descriptor);
  onTestFinished(() => void child.kill('SIGKILL'));
  await eventually(async () => (await request({ socketPath }, '/healthz'))[0]).toBe(200);
  return { child, socketPath, url: `ws+unix://${socketPath}` };
}

/** Unlike fetch, this sends the path exactly as given. */
export function request(server: RequestOptions, path: string, headers = {}) {
  return new Promise<[number | undefined, string]>((resolve, reject) => {
    get({ ...server, path, headers }, async (response) =>
      resolve([response.statusCode, await text(response)]),
    ).on('error', reject);
  });
}

/** For what gives no event to wait on. The deadline is only a guard against hangs. */
export function eventually<Value>(read: () => Value | Promise<Value>) {
  return expect.poll(read, { timeout: 100_000, interval: 20 });
}

/** What a newcomer is told, from a server that sends its snapshot at once. */
export async function snapshotOf(url: string, room = '1') {
  const reader = await joinRoom(url, room);
  reader.socket.terminate();
  return Object.fromEntries(reader.heard.map(({ name, value }) => [name, value]));
}
