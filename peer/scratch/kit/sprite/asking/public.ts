import { define, equals, join, list, not, variable, waitUntil } from '../../language/index.ts';
import { order } from '../public.ts';

export const theirReply = variable('their reply', 'shared', '');
export const theirReplyList = list('their reply list', 'shared');
export const replyStatus = variable('reply status', 'shared', '');
export const question = variable('question', 'shared', '');
export const questionTopic = variable('question topic', 'shared', '');
export const asker = variable('asker', 'shared', '');
export const askerId = variable('asker id', 'shared', '');

export const NEW_QUESTION = 'new question';
export const ANSWERED = 'answered';
export const ASK_ORDER = 'ask';
export const REPLY_ORDER = 'reply';

/** A custom block has no variables of its own, so a script knows its question by what it asked. */
export const openQuestions = list('cloudpost questions', 'shared');
export const answeredQuestion = variable('cloudpost answered', 'shared', '');

export const askAndWait = define(
  'ask (user) about (topic) with (text) and wait',
  `Asks a bot or another player. Afterwards "reply status" says "${ANSWERED}" or what went wrong. Text or a number is in "their reply", and a list is in "their reply list". Use them straight away, because the next reply replaces them.`,
  (user, topic, text) => {
    const key = join(user, '|', topic, '|', text);
    waitUntil(not(openQuestions.contains(key)));
    openQuestions.add(key);
    order(ASK_ORDER, key, user, topic, text);
    waitUntil(equals(answeredQuestion, key));
    answeredQuestion.set('');
  },
  { refresh: true },
);

export const reply = define(
  'reply (text)',
  `When someone asks you, "${NEW_QUESTION}" is broadcast, with "question topic", "question", "asker" and "asker id" set. Use this block in that script. If you do not, they are told that you have no answer.`,
  (text) => order(REPLY_ORDER, text),
);
