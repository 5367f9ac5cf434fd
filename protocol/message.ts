import type { Precompressed } from './codec/compressors.ts';
import { notSent } from './errors.ts';
import { MAX_MESSAGE_BYTES, MAX_TOPIC_BYTES } from './limits.ts';

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

/** What arrives. It is the same kind as was sent. */
export type Data = Json | Uint8Array;

export const MESSAGE_KIND = { bundle: 0, text: 1, json: 2, bytes: 3, enveloped: 4 } as const;

export interface Message {
  readonly kind: number;
  readonly bytes: Uint8Array;
  precompressed?: Precompressed;
}

const ROLES = ['notification', 'request', 'answer', 'handler-failed', 'no-handler'] as const;

/** What makes a message part of a request, a notification or a beacon. */
export interface Envelope {
  role: (typeof ROLES)[number];
  /** Pairs an answer with its request. Otherwise 0. */
  id: number;
  topic: string;
}

/** A message as the application sees it. */
export interface Letter {
  data: Data;
  envelope?: Envelope;
}

const NEWLINE = 0x0a;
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
export function toMessage(data: unknown, envelope?: Envelope, limitBytes = MAX_MESSAGE_BYTES): Message {
  // Checked before and after encoding, so that refusing something huge costs nothing.
  if (typeof data === 'string' || data instanceof Uint8Array) checkSize(data.length, limitBytes);
  const { kind, bytes } = serialize(data);
  checkSize(bytes.length, limitBytes);
  if (!envelope) return { kind, bytes };
  const header = `${ROLES.indexOf(envelope.role)}${kind}${envelope.id || ''} ${envelope.topic}\n`;
  return { kind: MESSAGE_KIND.enveloped, bytes: concatBytes([toUtf8(header), bytes]) };
}

/** Throws if the message is malformed. */
export function toLetter({ kind, bytes }: Message): Letter {
  if (kind !== MESSAGE_KIND.enveloped) return { data: deserialize(kind, bytes) };
  const end = bytes.indexOf(NEWLINE);
  const header = /^([0-4])(\d)(\d{0,15}) (.*)$/s.exec(fromUtf8(bytes.subarray(0, Math.max(end, 0))));
  if (!header) throw new RangeError('bad envelope');
  const [, role, innerKind, id, topic = ''] = header;
  return {
    data: deserialize(Number(innerKind), bytes.subarray(end + 1)),
    envelope: { role: ROLES[Number(role)] as Envelope['role'], id: Number(id), topic },
  };
}

function checkSize(byteCount: number, limitBytes: number): void {
  if (byteCount <= limitBytes) return;
  throw notSent('too-large', `The data is larger than the limit of ${limitBytes} bytes. Send less at once.`);
}

function serialize(data: unknown): Message {
  if (data instanceof Uint8Array) return { kind: MESSAGE_KIND.bytes, bytes: new Uint8Array(data) };
  // UTF-8 cannot hold half of a surrogate pair, but JSON can.
  if (typeof data === 'string' && !/\p{Surrogate}/u.test(data)) {
    return { kind: MESSAGE_KIND.text, bytes: toUtf8(data) };
  }
  try {
    return { kind: MESSAGE_KIND.json, bytes: toUtf8(JSON.stringify(data, refuseLossy)) };
  } catch (error) {
    const cause = (error as Error).message.split('\n')[0];
    throw notSent('bad-data', `${cause}. Send a string, a JSON value or a Uint8Array.`);
  }
}

/** Left alone, JSON.stringify would turn these into `null` or `{}` without a word. */
function refuseLossy(this: unknown, key: string, value: unknown): unknown {
  const type = Object.prototype.toString.call(value).slice(8, -1);
  const omitted = value === undefined && key !== '' && !Array.isArray(this);
  const kept = type === 'Number' ? Number.isFinite(value) : /^(Object|Array|String|Boolean|Null)$/.test(type);
  if (kept || omitted) return value;
  throw new TypeError(`JSON cannot hold ${type === 'Number' || value === undefined ? value : `a ${type}`}`);
}

function deserialize(kind: number, bytes: Uint8Array): Data {
  if (kind === MESSAGE_KIND.text) return fromUtf8(bytes);
  if (kind === MESSAGE_KIND.json) return JSON.parse(fromUtf8(bytes));
  if (kind === MESSAGE_KIND.bytes) return new Uint8Array(bytes);
  throw new RangeError('unknown message kind');
}
