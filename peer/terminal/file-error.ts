import { getSystemErrorMap } from 'node:util';
import { messageOf } from './plain-text.ts';

/** Node's own messages start with a code and name the system call. */
export function fileError(verb: string, path: string, cause: unknown): Error {
  const reason = getSystemErrorMap().get((cause as NodeJS.ErrnoException).errno ?? 0)?.[1];
  return new Error(`Cannot ${verb} ${path}: ${reason ?? messageOf(cause)}.`, { cause });
}
