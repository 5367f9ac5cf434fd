import type { Write } from '../../protocol/link/link.ts';

/** As Scratch's own client writes them: who and where in every line, and a newline after it. */
export function encodeLine(
  method: 'handshake' | 'set' | 'delete',
  user: string,
  room: string,
  write?: Partial<Write>,
): string {
  return `${JSON.stringify({ method, user, project_id: room, ...write })}\n`;
}

/** A variable's new value; or the line itself if it is not JSON, since a server may explain itself in words. */
export function decodeLine(line: string): Write | string | undefined {
  try {
    const { method, name, value } = JSON.parse(line);
    const isValue = typeof value === 'string' || typeof value === 'number';
    return method === 'set' && typeof name === 'string' && isValue
      ? { name, value: String(value) }
      : undefined;
  } catch {
    return line;
  }
}
