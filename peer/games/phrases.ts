export const WAZZUP = 'Wazzup!';

/** The automatic answer to `WAZZUP`. It differs, or two peers that answer would never stop. */
export const WAZZUP_ANSWER = 'Not much!';

/** All that our screens and projects send or show, since Scratch bans free-text chat. */
export const PHRASES = [WAZZUP, WAZZUP_ANSWER, 'Hello!', 'Want to play?', 'Good game!', 'Bye!'] as const;

export type Phrase = (typeof PHRASES)[number];

export function isPhrase(data: unknown): data is Phrase {
  return PHRASES.includes(data as Phrase);
}
