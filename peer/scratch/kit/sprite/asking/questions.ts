import { MAX_TOPIC_BYTES } from '../../../../../protocol/limits.ts';
import {
  above,
  and,
  below,
  define,
  differs,
  equals,
  join,
  length,
  letter,
  minus,
  not,
  or,
  type Place,
  sameText,
  stopIf,
  times,
  variable,
  when,
} from '../../language/index.ts';
import { at, i, source } from '../digits.ts';
import { NEVER } from '../limits.ts';
import { countUp } from '../loops.ts';
import { notSent, outbox, refuseJob, report } from '../outbox.ts';
import { capability, findId, found, isAwayAt, peer } from '../peers.ts';
import { DELIVERED, WAITING } from '../public.ts';
import { type Cell, cell } from '../table.ts';
import { encode, encoded, name, tidyName } from '../text.ts';
import { isPast, later } from '../time.ts';
import { addEnvelope, envelope, roleDigit } from './envelopes.ts';
import { ANSWERED } from './public.ts';

/** From when the question is delivered. The library waits as long. */
const PATIENCE_SECONDS = 60;
export const NO_REPLY = 'no reply: ';

export const askedRow = variable('asked row');
const lastId = variable('last question id');
const tidyTopic = variable('tidy topic', 'sprite', '');
const spaces = variable('topic spaces', 'sprite', '');

const askedField = (fieldName: string): Cell => cell(`asked ${fieldName}`, askedRow);

/** Our questions, until their scripts have had the outcome. */
export const asked = {
  id: askedField('id'),
  key: askedField('key'),
  status: askedField('status'),
  userId: askedField('user id'),
  giveUpAt: askedField('give up at'),
  digitsHeard: askedField('digits heard'),
  role: askedField('role'),
  kind: askedField('kind'),
  /** The reply is in these digits, from `at` to before `end`. Copying it out would stall a frame. */
  digits: askedField('digits'),
  at: askedField('at'),
  end: askedField('end'),
};
export const ASKED_LISTS = Object.values(asked).map(({ all }) => all);
export const askedCount = asked.id.all.length;

const isWaiting = equals(asked.status, WAITING);
const isToThisUser = and(isWaiting, sameText(asked.userId, peer.id));
/** In the outbox, a question's id is negative, so that it is no send number. */
const sendNumberOf = (id: Place) => minus(0, id);

const eachQuestion = (body: () => void): void => countUp(askedRow, askedCount, body);

const trimTopic = define('trim the topic (typed)', 'Spaces around a topic do not count.', (typed) => {
  tidyTopic.set('');
  spaces.set('');
  countUp(i, length(typed), () => {
    when(
      sameText(letter(i, typed), ' '),
      () => when(above(length(tidyTopic), 0), () => spaces.set(join(spaces, ' '))),
      () => {
        tidyTopic.set(join(tidyTopic, spaces, letter(i, typed)));
        spaces.set('');
      },
    );
  });
});

export const addQuestion = define(
  'put the question (key) for (user) in the outbox: (topic) (text)',
  'The "asked" lists make a table, with a row for each of our questions.',
  (key, user, topic, text) => {
    lastId.change(1);
    for (const one of ASKED_LISTS) one.add(0);
    askedRow.set(askedCount);
    asked.id.set(lastId);
    asked.key.set(key);
    asked.status.set(WAITING);
    asked.giveUpAt.set(NEVER);
    trimTopic(topic);
    encode(tidyTopic);
    const letters = length(tidyTopic);
    stopIf(
      or(equals(letters, 0), above(letters, MAX_TOPIC_BYTES), below(length(encoded), times(2, letters))),
      () => report(sendNumberOf(lastId), notSent(`a topic needs 1 to ${MAX_TOPIC_BYTES} English letters`)),
    );
    tidyName(user);
    addEnvelope(sendNumberOf(lastId), name, roleDigit('request'), lastId, tidyTopic, text);
  },
);

export function vetAskedUser(): void {
  when(below(outbox.number, 0), () => {
    stopIf(equals(capability('readsEnvelopes', found), 0), () => refuseJob('they cannot take questions'));
    asked.userId.all.item(asked.id.all.indexOf(sendNumberOf(outbox.number))).set(peer.id.all.item(found));
  });
}

export const noteQuestionSent = define(
  'see if send (number) was a question: (status)',
  'Once it is delivered, the wait for its reply begins.',
  (number, status) => {
    stopIf(not(below(number, 0)));
    askedRow.set(asked.id.all.indexOf(minus(0, number)));
    stopIf(not(isWaiting));
    when(
      equals(status, DELIVERED),
      () => asked.giveUpAt.set(later(PATIENCE_SECONDS)),
      () => asked.status.set(status),
    );
  },
);

export const takeReply = define(
  'take a reply that ends at (end)',
  'It only counts if it comes from the user that we asked.',
  (end) => {
    askedRow.set(asked.id.all.indexOf(envelope.id));
    stopIf(not(isToThisUser));
    stopIf(equals(envelope.role, roleDigit('no-handler')), () =>
      asked.status.set(join(NO_REPLY, peer.name, ' has no answer about ', envelope.topic)),
    );
    asked.status.set(ANSWERED);
    asked.role.set(envelope.role);
    asked.kind.set(envelope.kind);
    asked.digits.set(source);
    asked.at.set(at);
    asked.end.set(end);
  },
);

export const giveUpOnUser = define(
  'give up on the replies of this user',
  'A question that has not been delivered yet fails in the outbox instead.',
  () =>
    eachQuestion(() =>
      when(and(isToThisUser, below(asked.giveUpAt, NEVER)), () =>
        asked.status.set(join(NO_REPLY, 'contact with ', peer.name, ' ended')),
      ),
    ),
);

const checkPatience = define(
  'see if the reply is too late',
  'We wait on while the user is away, or while a long message from them is still coming in.',
  () => {
    findId(asked.userId);
    const heard = length(peer.stream.all.item(found));
    when(isAwayAt(found), () => asked.giveUpAt.set(later(PATIENCE_SECONDS)));
    stopIf(not(isPast(asked.giveUpAt)));
    stopIf(and(above(heard, 0), differs(heard, asked.digitsHeard)), () => {
      asked.digitsHeard.set(heard);
      asked.giveUpAt.set(later(PATIENCE_SECONDS));
    });
    asked.status.set(join(NO_REPLY, 'they got the question, but did not answer'));
  },
);

export const findFinishedQuestion = define(
  'find a question that is over',
  'Sets "asked row" to the oldest one, or to 0.',
  () => {
    eachQuestion(() => {
      when(and(isWaiting, below(asked.giveUpAt, NEVER)), checkPatience);
      stopIf(not(isWaiting));
    });
    askedRow.set(0);
  },
);

export const QUESTIONS = [
  ...[addQuestion, trimTopic, noteQuestionSent, takeReply],
  ...[giveUpOnUser, findFinishedQuestion, checkPatience],
];
