import type { Peer } from '../../client/types.ts';
import { type Phrase, WAZZUP, WAZZUP_ANSWER } from '../../games/phrases.ts';
import { phraseIn } from '../phrase-in.ts';

/** No answer has an answer of its own, so two bots never talk for ever. */
const ANSWERS: Partial<Record<Phrase, Phrase>> = {
  [WAZZUP]: WAZZUP_ANSWER,
  'Hello!': 'Want to play?',
  'Good game!': 'Bye!',
};

export function answerPhrases(peer: Peer): void {
  peer.receive(async ({ from, data }) => {
    const phrase = phraseIn(data);
    if (!phrase) throw new Error('A bot knows only the fixed phrases.');
    const answer = ANSWERS[phrase];
    // An answer to someone who has gone is no loss.
    if (answer) peer.send(from, answer).catch(() => {});
  });
}
