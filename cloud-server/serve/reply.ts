import type { IncomingMessage, ServerResponse } from 'node:http';

/** Answers a request, or resolves with false if it is not for this handler. */
export type Handler = (request: IncomingMessage, response: ServerResponse) => Promise<boolean>;

export const HTML = 'text/html; charset=utf-8';

export function pathOf(request: IncomingMessage): string {
  return (request.url ?? '').split('?', 1)[0] as string;
}

export function reply(
  response: ServerResponse,
  status: number,
  body: string | Buffer,
  type = 'text/plain; charset=utf-8',
): true {
  response.writeHead(status, { 'Content-Type': type, 'Cache-Control': 'no-store' }).end(body);
  return true;
}
