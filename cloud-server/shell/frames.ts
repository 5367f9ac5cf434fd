/*
 * The hot path keeps text as "byte strings": one character for each byte of its UTF-8. Node copies those to
 * and from sockets without decoding, while a single ☁ makes an ordinary string twice as wide and slow to convert.
 */
import type { Update } from '../core/room.ts';
import { type ClientMessage, setLine } from '../core/wire.ts';

const MAX_REMEMBERED_NAMES = 2048;
const FINAL_TEXT_FRAME = 0x81;

const PLAIN_TEXT = String.raw`[ !#-\[\]-\xff]`;
const NUMBER = String.raw`-?(?:0|[1-9]\d*)(?:\.\d+)?`;
const IDENTITY = `(?:,"(?:user|project_id)":(?:"${PLAIN_TEXT}{0,256}"|${NUMBER})){0,2}`;
/**
 * A `set` as the known clients write it. Scratch, TurboWarp and our peers say who they are before the variable,
 * packaged projects after it, and forkphorus not at all. Anything else goes to the JSON parser.
 */
const PLAIN_SET = new RegExp(
  String.raw`^\{"method":"set"${IDENTITY},"name":"(${PLAIN_TEXT}{1,256})","value":(?:"([-.\d]*)"|(${NUMBER}))${IDENTITY}\}\n?$`,
);

/** Names repeat endlessly, so each is converted once. Starting afresh when full keeps the table bounded. */
function remembering(convert: (name: string) => string): (name: string) => string {
  const known = new Map<string, string>();
  return (name) => {
    let result = known.get(name);
    if (result === undefined) {
      if (known.size >= MAX_REMEMBERED_NAMES) known.clear();
      result = convert(name);
      // A copy, because a slice would keep the whole frame that it came from alive.
      known.set(structuredClone(name), result);
    }
    return result;
  };
}

export function toByteString(text: string): string {
  return Buffer.from(text).toString('latin1');
}

const decodeName = remembering((bytes) => Buffer.from(bytes, 'latin1').toString());
const lineStart = remembering((name) => toByteString(setLine(name, '').slice(0, -'""}'.length)));

export function readPlainSet(frame: Buffer): ClientMessage | undefined {
  const match = PLAIN_SET.exec(frame.toString('latin1'));
  if (!match) return undefined;
  return { method: 'set', name: decodeName(match[1] as string), value: match[2] ?? Number(match[3]) };
}

/** The byte string of `setLine`. */
export function encodeUpdate({ name, value }: Update): string {
  return typeof value === 'string' ? `${lineStart(name)}"${value}"}` : `${lineStart(name)}${value}}`;
}

/** The byte string that starts an unmasked WebSocket text frame (RFC 6455, section 5.2). */
export function frameHeader(length: number): string {
  if (length < 126) return String.fromCharCode(FINAL_TEXT_FRAME, length);
  if (length < 0x10000) return String.fromCharCode(FINAL_TEXT_FRAME, 126, length >> 8, length & 0xff);
  const size = [length >>> 24, (length >> 16) & 0xff, (length >> 8) & 0xff, length & 0xff];
  return String.fromCharCode(FINAL_TEXT_FRAME, 127, 0, 0, 0, 0, ...size);
}

export function textFrame(payload: string): string {
  return frameHeader(payload.length) + payload;
}
