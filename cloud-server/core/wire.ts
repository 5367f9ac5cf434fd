import type { Settings } from './profiles.ts';

export type Value = string | number;

/** What a client may say. Nothing but `method` has been checked. */
export interface ClientMessage {
  method: string;
  user?: unknown;
  project_id?: unknown;
  /** In a handshake. No other cloud knows it. */
  asks?: unknown;
  name?: unknown;
  new_name?: unknown;
  value?: unknown;
}

export function parseClientLine(line: string): ClientMessage | undefined {
  try {
    const message = JSON.parse(line);
    return typeof message?.method === 'string' ? message : undefined;
  } catch {
    return undefined;
  }
}

/** The value must have been checked: only a numeric one is safe to quote without escapes. */
export function setLine(name: string, value: Value): string {
  const json = typeof value === 'string' ? `"${value}"` : value;
  return `{"method":"set","name":${JSON.stringify(name)},"value":${json}}`;
}

/** For a page that asks, since a browser hides pings from it and leaves a dead socket open for minutes. */
export const HEARTBEAT_LINE = '{"method":"heartbeat"}';

/** Sent only to a client that asks, since others expect nothing but `set`. */
export function limitsLine({ maxVariables, maxValueLength, batching }: Settings): string {
  return JSON.stringify({
    method: 'limits',
    // JSON has no infinity.
    maxVariables: Math.floor(Math.min(maxVariables, Number.MAX_SAFE_INTEGER)),
    maxValueLength: Math.floor(Math.min(maxValueLength, Number.MAX_SAFE_INTEGER)),
    mergesWrites: batching === 'newest',
  });
}
