export type Value = string | number;

/** What a client may say. Nothing but `method` has been checked. */
export interface ClientMessage {
  method: string;
  user?: unknown;
  project_id?: unknown;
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
