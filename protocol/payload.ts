import { CloudpostError, notSent } from './errors.ts';
import { MAX_MESSAGE_BYTES, MAX_TOPIC_BYTES } from './limits.ts';

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

/** What arrives. It is the same kind as was sent. */
export type Data = Json | Uint8Array;

export const PAYLOAD_KIND = { bundle: 0, text: 1, json: 2, bytes: 3, enveloped: 4 } as const;

/** A message as bytes. */
export interface Payload {
  readonly kind: number;
  readonly bytes: Uint8Array;
}

export const ROLES = ['notification', 'request', 'answer', 'handler-failed', 'no-handler'] as const;

/** What makes a message part of a request, a notification or a beacon. */
export interface Envelope {
  role: (typeof ROLES)[number];
  /** Pairs an answer with its request. Otherwise 0. */
  id: number;
  topic: string;
}

/** A message as the application sees it. */
export interface Message {
  data: Data;
  envelope?: Envelope;
}

const KINDS_ADVICE = 'Send a string, a JSON value, or a Uint8Array by itself.';
const ADVICE: Record<string, string> = {
  Uint8Array: 'Send the bytes as a message of their own, or put them in as base64 text.',
  Date: 'Put in its toISOString() or getTime().',
};

export const NEWLINE = 0x0a;
const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

export const toUtf8 = (text: string): Uint8Array => encoder.encode(text);
export const fromUtf8 = (bytes: Uint8Array): string => decoder.decode(bytes);

export function concatBytes(parts: Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

export function checkTopic(topic: string): void {
  const plain = typeof topic === 'string' && /^[^\n\p{Surrogate}]+$/u.test(topic);
  if (!plain || toUtf8(topic).length > MAX_TOPIC_BYTES) {
    throw notSent('bad-option', `A topic must be one line of text, of 1 to ${MAX_TOPIC_BYTES} bytes.`);
  }
}

/** Takes a copy of the data, so that the caller is free to change it. */
export function toPayload(data: unknown, envelope?: Envelope, limitBytes = MAX_MESSAGE_BYTES): Payload {
  // Checked before and after encoding, so that refusing something huge costs nothing.
  if (typeof data === 'string' || data instanceof Uint8Array) checkSize(data.length, limitBytes);
  const { kind, bytes } = serialize(data);
  checkSize(bytes.length, limitBytes);
  if (!envelope) return { kind, bytes };
  const header = `${ROLES.indexOf(envelope.role)}${kind}${envelope.id || ''} ${envelope.topic}\n`;
  return { kind: PAYLOAD_KIND.enveloped, bytes: concatBytes([toUtf8(header), bytes]) };
}

/** Nothing for a kind or a role that we do not know. Throws if it is malformed. */
export function fromPayload({ kind, bytes }: Payload): Message | undefined {
  if (kind !== PAYLOAD_KIND.enveloped) return deserialize(kind, bytes);
  const end = bytes.indexOf(NEWLINE);
  const header = /^(\d)(\d)(\d{0,15}) (.*)$/s.exec(fromUtf8(bytes.subarray(0, Math.max(end, 0))));
  if (!header) throw new RangeError('bad envelope');
  const [, roleDigit, innerKind, id, topic = ''] = header;
  const role = ROLES[Number(roleDigit)];
  const message = role && deserialize(Number(innerKind), bytes.subarray(end + 1));
  return message && { data: message.data, envelope: { role, id: Number(id), topic } };
}

function checkSize(byteCount: number, limitBytes: number): void {
  if (byteCount <= limitBytes) return;
  throw notSent('too-large', `The data is larger than the limit of ${limitBytes} bytes. Send less at once.`);
}

function serialize(data: unknown): Payload {
  if (data instanceof Uint8Array) return { kind: PAYLOAD_KIND.bytes, bytes: new Uint8Array(data) };
  // UTF-8 cannot hold half of a surrogate pair, but JSON can.
  if (typeof data === 'string' && !/\p{Surrogate}/u.test(data)) {
    return { kind: PAYLOAD_KIND.text, bytes: toUtf8(data) };
  }
  try {
    return { kind: PAYLOAD_KIND.json, bytes: toUtf8(JSON.stringify(data, refuseLossy)) };
  } catch (error) {
    if (error instanceof CloudpostError) throw error;
    const cause = (error as Error).message.split('\n')[0];
    throw notSent('bad-data', `${cause}. ${KINDS_ADVICE}`);
  }
}

/** Left alone, JSON.stringify would turn these into something else without a word. */
function refuseLossy(this: Record<string, unknown>, key: string, value: unknown): unknown {
  // `value` has been through `toJSON` already, which is what hides a Buffer or a Date.
  for (const each of [this[key], value]) {
    const type = Object.prototype.toString.call(each).slice(8, -1);
    const isOmitted = each === undefined && key !== '' && !Array.isArray(this);
    const isKept =
      type === 'Number' ? Number.isFinite(each) : /^(Object|Array|String|Boolean|Null)$/.test(type);
    if (isKept || isOmitted) continue;
    const what = type === 'Number' || each === undefined ? each : `a ${type}`;
    throw notSent('bad-data', `JSON cannot hold ${what}. ${ADVICE[type] ?? KINDS_ADVICE}`);
  }
  return value;
}

function deserialize(kind: number, bytes: Uint8Array): Message | undefined {
  if (kind === PAYLOAD_KIND.text) return { data: fromUtf8(bytes) };
  if (kind === PAYLOAD_KIND.json) return { data: JSON.parse(fromUtf8(bytes)) };
  return kind === PAYLOAD_KIND.bytes ? { data: new Uint8Array(bytes) } : undefined;
}
