import { type Contents, contentsOf } from '../../protocol/observer/contents.ts';
import type { Data } from '../client/types.ts';

/** A message's part of a JSON line. Throws for one that the line's reader might not survive. */
export function fieldsOf(data: Data): Contents {
  // Node's own base64 is far quicker than the one that also runs in a page.
  return data instanceof Uint8Array
    ? { kind: 'bytes', data: Buffer.from(data).toString('base64') }
    : contentsOf(data);
}
