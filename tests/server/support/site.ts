import { pino } from 'pino';
import { onTestFinished } from 'vitest';
import type { CloudServerOptions } from '../../../cloud-server/index.ts';
import { appFactory } from '../../../cloud-server/serve/app.ts';
import { startServer } from '../../../cloud-server/server.ts';
import type { Handler } from '../../../common/reply.ts';

export const TOKEN = '0123456789abcdef';

/** The cloud with its pages and its log, in this process. */
export async function startSite(options: CloudServerOptions = {}, game?: Handler) {
  const logged: string[] = [];
  const log = pino({}, { write: (line) => void logged.push(line) });
  const { url, close } = await startServer(
    { port: 0, profile: 'host', ...options },
    appFactory(log, TOKEN, game),
  );
  onTestFinished(close);
  return { url, site: url.replace('ws:', 'http:'), logged };
}
