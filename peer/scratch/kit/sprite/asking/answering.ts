import { PAYLOAD_KIND } from '../../../../../protocol/payload.ts';
import {
  above,
  and,
  below,
  broadcast,
  broadcastAndWait,
  define,
  differs,
  equals,
  list,
  minus,
  not,
  or,
  stopIf,
  variable,
  when,
  whenReceived,
} from '../../language/index.ts';
import { at } from '../digits.ts';
import { MAX_INBOX, MAX_LETTERS } from '../limits.ts';
import { waitingSends } from '../outbox.ts';
import { peer } from '../peers.ts';
import { order } from '../public.ts';
import { decode, decoded } from '../text.ts';
import { addEnvelope, envelope, roleDigit } from './envelopes.ts';
import { asker, askerId, NEW_QUESTION, question, questionTopic } from './public.ts';

const PUT_QUESTION = 'cloudpost question';
export const QUESTION_OVER_ORDER = 'question over';
/** A reply has no send number. */
const NO_NUMBER = 0;

/** The questions that others have asked us. The first is the one that the project is answering. */
const waiting = {
  text: list('incoming questions'),
  topic: list('incoming topics'),
  /** Empty if it wants no reply, or has had one. */
  id: list('incoming ids'),
  name: list('incoming names'),
  userId: list('incoming user ids'),
};
const answering = variable('_answering', 'sprite', 'no');
const sendsBefore = variable('sends before');

export const mayPutQuestion = and(above(waiting.text.length, 0), equals(answering, 'no'));

export const takeQuestion = define(
  'take a question that ends at (end)',
  'It waits its turn. A question with no id is only a notification, and gets no reply.',
  (end) => {
    stopIf(or(not(below(waiting.text.length, MAX_INBOX)), above(minus(end, at), 2 * MAX_LETTERS)), () =>
      when(differs(envelope.id, ''), () =>
        addEnvelope(
          NO_NUMBER,
          peer.id,
          roleDigit('handler-failed'),
          envelope.id,
          envelope.topic,
          'they have too many questions waiting',
        ),
      ),
    );
    decode(minus(end, at));
    when(and(equals(envelope.kind, PAYLOAD_KIND.json), equals(decoded, 'null')), () => decoded.set(''));
    waiting.text.add(decoded);
    waiting.topic.add(envelope.topic);
    waiting.id.add(envelope.id);
    waiting.name.add(peer.name);
    waiting.userId.add(peer.id);
  },
);

export const putQuestion = define('put the next question', 'The project gets one at a time.', () => {
  answering.set('yes');
  question.set(waiting.text.item(1));
  questionTopic.set(waiting.topic.item(1));
  asker.set(waiting.name.item(1));
  askerId.set(waiting.userId.item(1));
  broadcast(PUT_QUESTION);
});

const awaitScripts = whenReceived(
  PUT_QUESTION,
  `The question is over when every "${NEW_QUESTION}" script has finished.`,
  () => {
    broadcastAndWait(NEW_QUESTION);
    order(QUESTION_OVER_ORDER);
  },
);

export const sendReply = define(
  'send a reply with role (role): (text)',
  'Only the first reply counts. If the outbox refuses it, the asker is told so.',
  (role, text) => {
    const [userId, id, topic] = [waiting.userId.item(1), waiting.id.item(1), waiting.topic.item(1)];
    stopIf(or(equals(answering, 'no'), equals(id, '')));
    sendsBefore.set(waitingSends);
    addEnvelope(NO_NUMBER, userId, role, id, topic, text);
    when(equals(waitingSends, sendsBefore), () =>
      addEnvelope(
        NO_NUMBER,
        userId,
        roleDigit('handler-failed'),
        id,
        topic,
        'their reply was too long, or had letters that cannot be sent',
      ),
    );
    id.set('');
  },
);

export const endQuestion = define(
  'end the question',
  'If no script replied, the asker is told that we have no answer.',
  () => {
    stopIf(equals(answering, 'no'));
    sendReply(roleDigit('no-handler'), '');
    for (const one of Object.values(waiting)) one.delete(1);
    answering.set('no');
  },
);

export const dropQuestions = define(
  'drop the waiting questions',
  'For when we leave. A script may still be busy with the first, so its row stays, but it can have no reply.',
  () => {
    for (const one of Object.values(waiting)) one.clear();
    when(equals(answering, 'yes'), () => {
      for (const one of Object.values(waiting)) one.add('');
    });
  },
);

export function stopAnswering(): void {
  answering.set('no');
  dropQuestions();
}

export const ANSWERING = [takeQuestion, putQuestion, awaitScripts, sendReply, endQuestion, dropQuestions];
