import { readFileSync } from 'node:fs';

/** The test vectors in the protocol's own page, so that it cannot drift from any implementation. */
export const vectors = JSON.parse(
  /```json\n(.*?)```/s.exec(readFileSync(new URL('../../docs/protocol.md', import.meta.url), 'utf8'))?.[1] ??
    '',
);
