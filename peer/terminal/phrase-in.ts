import type { Data } from '../client/types.ts';
import { isPhrase, type Phrase } from '../games/phrases.ts';

/** A phrase that was piped in ends with a line break. */
export function phraseIn(data: Data): Phrase | undefined {
  const text = typeof data === 'string' ? data.trim() : data;
  return isPhrase(text) ? text : undefined;
}
