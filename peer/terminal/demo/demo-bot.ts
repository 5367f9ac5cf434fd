import type { Peer } from '../../client/types.ts';
import { isPhrase, type Phrase, WAZZUP, WAZZUP_ANSWER } from '../../games/phrases.ts';

/** No answer has an answer of its own, so two bots never talk for ever. */
const ANSWERS: Partial<Record<Phrase, Phrase>> = {
  [WAZZUP]: WAZZUP_ANSWER,
  'Hello!': 'Want to play?',
  'Good game!': 'Bye!',
};

export function answerPhrases(peer: Peer): void {
  peer.on('message', ({ from, data }) => {
    const answer = isPhrase(data) && ANSWERS[data];
    // An answer to someone who has gone is no loss.
    if (answer) peer.send(from, answer).catch(() => {});
  });
}
