import { randomBytes } from 'node:crypto';
import { resolve } from 'node:path';
import type { ProjectPlayer } from '../../common/embedding.ts';
import type { Faults } from '../core/faults.ts';
import type { ProfileName } from '../core/profiles.ts';
import { FAULT_HELP, LIMIT_HELP } from '../flags.ts';
import { startServer } from '../server.ts';
import { chooseLocation, describeLocation, type StoreFlags } from '../stores/location.ts';
import { pageLines } from './addresses.ts';
import { appFactory } from './app.ts';
import { createLog } from './log.ts';

export interface ServeFlags extends StoreFlags, Faults, Partial<Record<keyof typeof LIMIT_HELP, number>> {
  profile: ProfileName;
  /** A string is the path of a Unix socket. */
  port: number | string;
  host: string;
  static?: string;
  trustProxy?: boolean;
  allowRoom?: string[];
  allowOrigin?: string[];
  logLevel: string;
  logFormat?: string;
}

const MIN_TOKEN_LENGTH = 16;

function pick<Name extends keyof ServeFlags>(
  flags: ServeFlags,
  names: Record<Name, string>,
): Pick<ServeFlags, Name> {
  return Object.fromEntries(Object.entries(flags).filter(([name]) => name in names)) as Pick<
    ServeFlags,
    Name
  >;
}

function chooseToken(): string {
  const token = process.env.CLOUDPOST_CONSOLE_TOKEN?.trim() || randomBytes(16).toString('hex');
  if (token.length >= MIN_TOKEN_LENGTH && /^[\w-]+$/.test(token)) return token;
  throw new Error(`CLOUDPOST_CONSOLE_TOKEN needs ${MIN_TOKEN_LENGTH} or more letters, digits, - or _.`);
}

function stopSignal(): Promise<string> {
  return new Promise((resolve) => {
    // Left in place, because `npx` and shells may deliver one Ctrl-C twice, and the second must not cut a save short.
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, resolve);
  });
}

/** Runs `cloudpost serve` until it is told to stop. */
export async function serve(flags: ServeFlags, loadPlayer: () => Promise<ProjectPlayer>): Promise<void> {
  const { profile, port } = flags;
  const host = flags.host.trim().replace(/^\[(.*)\]$/, '$1');
  const place = chooseLocation(flags);
  const token = chooseToken();
  const log = createLog(flags.logLevel, flags.logFormat);
  const game =
    flags.static === undefined
      ? undefined
      : (await import('./game-folder.ts')).serveGame(flags.static, place.data, await loadPlayer());
  const stopped = stopSignal();
  const server = await startServer(
    {
      ...pick(flags, LIMIT_HELP),
      ...place,
      ...(typeof port === 'string' ? { socketPath: resolve(port) } : { port, host }),
      profile,
      faults: pick(flags, FAULT_HELP),
      allowedRooms: flags.allowRoom,
      allowedOrigins: flags.allowOrigin,
      trustProxy: flags.trustProxy ?? process.env.TRUST_PROXY === 'true',
    },
    appFactory(log, token, game),
  );

  const origin = typeof port === 'string' ? '' : server.url.replace(/^ws/, 'http');
  const lines = [
    `Cloud      ${server.url}`,
    `Profile    ${profile}`,
    `Variables  ${describeLocation(place)}`,
    ...pageLines({ origin, host, token, hasGame: game !== undefined }),
  ];
  process.stdout.write(`${lines.join('\n')}\n`);

  log.info(`Stopping on ${await stopped}.`);
  await server.close();
}
