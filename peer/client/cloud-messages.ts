import type { Write } from '../../protocol/link/link.ts';
import type { ServerLimits } from '../../protocol/server-limits.ts';

/** As Scratch's own client writes them: who and where in every line, and a newline after it. */
export function encodeLine(
  method: 'handshake' | 'set' | 'delete',
  user: string,
  room: string,
  details?: Partial<Write> | { asks: 'limits' },
): string {
  return `${JSON.stringify({ method, user, project_id: room, ...details })}\n`;
}

/** A variable's new value, or the server's limits; or the line itself if it is not JSON, since a server may explain itself in words. */
export function decodeLine(line: string): Write | ServerLimits | string | undefined {
  try {
    const message = JSON.parse(line);
    const { method, name, value } = message;
    if (method === 'limits') return readLimits(message);
    const isValue = typeof value === 'string' || typeof value === 'number';
    return method === 'set' && typeof name === 'string' && isValue
      ? { name, value: String(value) }
      : undefined;
  } catch {
    return line;
  }
}

function readLimits({ maxVariables, maxValueLength, mergesWrites }: ServerLimits): ServerLimits | undefined {
  const isSound = [maxVariables, maxValueLength].every((limit) => Number.isInteger(limit) && limit > 0);
  return isSound ? { maxVariables, maxValueLength, mergesWrites: mergesWrites !== false } : undefined;
}
