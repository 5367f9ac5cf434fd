import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { type CloudServerOptions, startCloudServer } from '../../../cloud-server/index.ts';
import { startCli } from '../../support/cli.ts';
import { joinRoom } from './player.ts';

export function tempFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'cloudpost-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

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

/** For what gives no event to wait on. The deadline is only a guard against hangs. */
export function eventually<Value>(read: () => Value | Promise<Value>) {
  return expect.poll(read, { timeout: 60_000, interval: 20 });
}

/** What a newcomer is told, from a server that sends its snapshot at once. */
export async function snapshotOf(url: string, room = '1') {
  const reader = await joinRoom(url, room);
  reader.socket.terminate();
  return Object.fromEntries(reader.heard.map(({ name, value }) => [name, value]));
}
