import { PAYLOAD_KIND } from '../../../../../protocol/payload.ts';
import {
  above,
  and,
  below,
  define,
  equals,
  join,
  length,
  letter,
  minus,
  not,
  or,
  stopIf,
  variable,
  when,
} from '../../language/index.ts';
import { at, source } from '../digits.ts';
import { NEVER } from '../limits.ts';
import { decode, decoded } from '../text.ts';
import { isPast, later } from '../time.ts';
import { roleDigit } from './envelopes.ts';
import { addToList, startList } from './lists.ts';
import { answeredQuestion, openQuestions, replyStatus, theirReply, theirReplyList } from './public.ts';
import { ASKED_LISTS, asked, askedRow, findFinishedQuestion, NO_REPLY } from './questions.ts';

/** About a millisecond of work for a text, and two for a list. */
const DIGITS_A_FRAME = 400;
/** A script that is still waiting looks in every frame. One that was stopped never will. */
const COLLECT_SECONDS = 0.2;

/** The row of the question whose outcome is being handed over, or 0. */
const handing = variable('handing over');
const collectBy = variable('collect by', 'sprite', NEVER);
const text = variable('reply so far', 'sprite', '');
const isList = variable('reply is a list', 'sprite', 'no');

const digitsLeft = minus(asked.end, asked.at);
const isJson = equals(asked.kind, PAYLOAD_KIND.json);

const decodeSome = define(
  'decode some of the reply',
  'A long reply takes many frames, so that the game stays smooth.',
  () => {
    source.set(asked.digits);
    at.set(asked.at);
    when(
      below(digitsLeft, DIGITS_A_FRAME),
      () => decode(digitsLeft),
      () => decode(DIGITS_A_FRAME),
    );
    stopIf(equals(length(decoded), 0), () => {
      asked.status.set(join(NO_REPLY, 'what came back made no sense'));
      asked.end.set(0);
      text.set('');
      theirReplyList.clear();
    });
    asked.at.set(at);
    when(and(isJson, equals(length(text), 0), equals(letter(1, decoded), '[')), () => isList.set('yes'));
    when(equals(isList, 'yes'), () => addToList(decoded));
    text.set(join(text, decoded));
  },
);

const showOutcome = define('show the outcome', 'This lets the script that asked carry on.', () => {
  when(equals(asked.role, roleDigit('handler-failed')), () => {
    asked.status.set(join(NO_REPLY, text));
    text.set('');
  });
  when(and(isJson, equals(text, 'null')), () => text.set(''));
  theirReply.set(text);
  replyStatus.set(asked.status);
  answeredQuestion.set(asked.key);
  collectBy.set(later(COLLECT_SECONDS));
});

export const handOver = define(
  'hand over the replies',
  'Several scripts can ask at once, but they share "their reply", so they get their outcomes one at a time.',
  () => {
    askedRow.set(handing);
    when(below(collectBy, NEVER), () => {
      stopIf(not(or(equals(answeredQuestion, ''), isPast(collectBy))));
      openQuestions.delete(openQuestions.indexOf(asked.key));
      for (const one of ASKED_LISTS) one.delete(askedRow);
      stopHanding();
    });
    when(equals(handing, 0), () => {
      findFinishedQuestion();
      stopIf(equals(askedRow, 0));
      handing.set(askedRow);
      text.set('');
      isList.set('no');
      startList();
    });
    when(above(digitsLeft, 0), decodeSome);
    when(not(above(digitsLeft, 0)), showOutcome);
  },
);

function stopHanding(): void {
  handing.set(0);
  collectBy.set(NEVER);
  answeredQuestion.set('');
}

export function forgetQuestions(): void {
  for (const one of [openQuestions, ...ASKED_LISTS]) one.clear();
  stopHanding();
}

export const REPLIES = [handOver, decodeSome, showOutcome];
