import { CODEC } from '../../../../../protocol/codec/parcel.ts';
import { encodeText } from '../../../../../protocol/codec/text.ts';
import { MAX_TOPIC_BYTES } from '../../../../../protocol/limits.ts';
import { type Envelope, PAYLOAD_KIND, ROLES, toUtf8 } from '../../../../../protocol/payload.ts';
import { define, equals, join, letter, plus, repeat, stopIf, variable } from '../../language/index.ts';
import { at, source } from '../digits.ts';
import { addParcel } from '../outbox.ts';
import { decode, decoded, encode, encoded } from '../text.ts';

export const ENVELOPE_PARCEL = `${CODEC.text}${PAYLOAD_KIND.enveloped}`;
export const roleDigit = (role: Envelope['role']): number => ROLES.indexOf(role);

const [SPACE, NEWLINE] = [' ', '\n'].map((text) => encodeText(toUtf8(text))) as [string, string];

/** Of the envelope being read. */
export const envelope = {
  role: variable('envelope role'),
  kind: variable('envelope kind'),
  id: variable('envelope id', 'sprite', ''),
  topic: variable('envelope topic', 'sprite', ''),
};
const word = variable('envelope word', 'sprite', '');

const readWord = define(
  'read letters up to the code (code)',
  'They go in "envelope word". "_at" ends up past that code.',
  (code) => {
    word.set('');
    repeat(MAX_TOPIC_BYTES + 1, () => {
      stopIf(equals(join(letter(at, source), letter(plus(at, 1), source)), code), () => at.change(2));
      decode(2);
      word.set(join(word, decoded));
    });
  },
);

export const readEnvelope = define(
  'read the envelope',
  'Questions and replies start with a line that says which they are, what kind of data follows, the number of the question, and its topic.',
  () => {
    decode(2);
    envelope.role.set(decoded);
    decode(2);
    envelope.kind.set(decoded);
    readWord(SPACE);
    envelope.id.set(word);
    readWord(NEWLINE.slice(0, 2));
    envelope.topic.set(word);
    at.change(NEWLINE.length - 2);
  },
);

export const addEnvelope = define(
  'add send (number) for (user) with role (role) id (id) topic (topic): (text)',
  'Puts a question or a reply in the outbox.',
  (number, user, role, id, topic, text) => {
    encode(join(role, PAYLOAD_KIND.text, id, ' ', topic));
    addParcel(number, user, ENVELOPE_PARCEL, join(encoded, NEWLINE), text);
  },
);

export const ENVELOPES = [addEnvelope, readEnvelope, readWord];
