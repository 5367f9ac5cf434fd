import { MAX_ENVELOPE_BYTES } from '../../../../../protocol/limits.ts';
import { LONGEST_TEXT_ANSWER_BYTES } from '../../../../../protocol/wire/capabilities.ts';
import { above, below, define, or, stopIf, when } from '../../language/index.ts';
import { at } from '../digits.ts';
import type { Part } from '../part.ts';
import {
  ANSWERING,
  dropQuestions,
  endQuestion,
  mayPutQuestion,
  putQuestion,
  QUESTION_OVER_ORDER,
  sendReply,
  stopAnswering,
  takeQuestion,
} from './answering.ts';
import { ENVELOPE_PARCEL, ENVELOPES, envelope, readEnvelope, roleDigit } from './envelopes.ts';
import { LISTS } from './lists.ts';
import { ASK_ORDER, askAndWait, REPLY_ORDER, reply } from './public.ts';
import {
  addQuestion,
  askedCount,
  giveUpOnUser,
  noteQuestionSent,
  QUESTIONS,
  takeReply,
  vetAskedUser,
} from './questions.ts';
import { forgetQuestions, handOver, REPLIES } from './replies.ts';

const takeEnvelope = define(
  'take an envelope that ends at (end)',
  'Roles 0 and 1 are questions, and 2 to 4 are replies. Any other is skipped.',
  (end) => {
    readEnvelope();
    stopIf(or(above(at, end), above(envelope.role, roleDigit('no-handler'))));
    when(
      below(envelope.role, roleDigit('answer')),
      () => takeQuestion(end),
      () => takeReply(end),
    );
  },
);

const hasAsked = above(askedCount, 0);

export const asking: Part = {
  name: 'asking',
  blocks: [askAndWait, reply],
  columns: [
    { heading: 'ASKING: OUR QUESTIONS', scripts: QUESTIONS },
    { heading: 'ASKING: THEIR REPLIES', scripts: [...REPLIES, ...LISTS] },
    { heading: 'ASKING: BEING ASKED', scripts: [...ANSWERING, takeEnvelope, ...ENVELOPES] },
  ],
  announces: { readsEnvelopes: 1 },
  parcel: {
    kind: ENVELOPE_PARCEL,
    // The line break that ends the envelope's first line counts double.
    longestDigits: 2 * (LONGEST_TEXT_ANSWER_BYTES + MAX_ENVELOPE_BYTES + 1),
    take: takeEnvelope,
  },
  isBusy: hasAsked,
  orders: [
    { name: ASK_ORDER, inputs: 4, obey: addQuestion },
    { name: REPLY_ORDER, inputs: 1, obey: (text) => sendReply(roleDigit('answer'), text) },
    { name: QUESTION_OVER_ORDER, inputs: 0, obey: () => endQuestion() },
  ],
  on: {
    tick: () => {
      when(hasAsked, handOver);
      when(mayPutQuestion, putQuestion);
    },
    leave: dropQuestions,
    stop: () => {
      forgetQuestions();
      stopAnswering();
    },
    startPairing: giveUpOnUser,
    removeUser: giveUpOnUser,
    vetRecipient: vetAskedUser,
    report: noteQuestionSent,
  },
};
