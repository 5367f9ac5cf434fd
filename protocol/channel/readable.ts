import { isPrintable } from '../codec/text.ts';
import { notSent } from '../errors.ts';
import { fromPayload, NEWLINE, PAYLOAD_KIND, type Payload } from '../payload.ts';
import type { Member } from '../roster/contact.ts';
import { LONGEST_TEXT_ANSWER_BYTES } from '../wire/capabilities.ts';

/** Throws if the recipient could not read it. */
export function checkReadable(payload: Payload, { user: { name }, capabilities }: Member): void {
  const { anyData, readsEnvelopes, refusesMessages } = capabilities;
  const { kind, bytes } = payload;
  const isEnveloped = kind === PAYLOAD_KIND.enveloped;
  if (isEnveloped && anyData) return;
  if (isEnveloped && !readsEnvelopes) {
    throw notSent('unsupported', `${name} is a project in blocks that takes no requests. Send it a message.`);
  }
  const headerEnd = isEnveloped ? bytes.indexOf(NEWLINE) : -1;
  let { limitBytes } = capabilities;
  if (!anyData) {
    const { data, envelope } = (isEnveloped && fromPayload(payload)) || {};
    const isText = isEnveloped ? !(data instanceof Uint8Array) : kind === PAYLOAD_KIND.text;
    if (!isText || !bytes.every((byte, at) => at === headerEnd || isPrintable(byte))) {
      throw notSent('unsupported', `${name} is a project in blocks. Send it only printable ASCII text.`);
    }
    if (envelope?.role === 'answer') limitBytes = LONGEST_TEXT_ANSWER_BYTES;
  }
  if (refusesMessages && !isEnveloped) {
    throw notSent('unsupported', `${name} does not listen for messages. Send to someone who does.`);
  }
  if (bytes.length - headerEnd - 1 > limitBytes) {
    throw notSent('too-large', `${name} takes messages of at most ${limitBytes} bytes. Send less at once.`);
  }
}
