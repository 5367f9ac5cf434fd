import { callsRoll } from '../roster/records.ts';
import { withCrc } from '../wire/digits.ts';
import { type Frame, openWrapping, type Unread, VERSION } from '../wire/frame.ts';
import type { FrameRecord } from '../wire/records.ts';
import type { PackedFrame, Write } from './link.ts';
import { CLASSIC } from './variables.ts';

const MESSAGE_TYPE = { message: 1, heartbeat: 2, rollCall: 3, state: 4 } as const;

/** In `☁ recipient`. No alias is this short. */
export const EVERYONE = 1;

function typeOf(records: FrameRecord[]): number {
  if (
    records.some(({ type }) => type === 'data' || type === 'piece' || type === 'places' || type === 'parity')
  )
    return MESSAGE_TYPE.message;
  if (records.some(({ type }) => type === 'state')) return MESSAGE_TYPE.state;
  return records.some(callsRoll) ? MESSAGE_TYPE.rollCall : MESSAGE_TYPE.heartbeat;
}

/** The four writes of one frame, in order. Its CRC covers them all, since any one of them can be lost. */
export function encodeFields(
  { contents, records }: PackedFrame,
  seqno: number,
): { writes: Write[]; to: number } {
  const to = records.find((record) => record.type === 'data')?.to ?? EVERYONE;
  const type = typeOf(records);
  const writes = [
    { name: CLASSIC.message, value: withCrc(VERSION.open + contents, `${type}${seqno}${to}`) },
    { name: CLASSIC.type, value: String(type) },
    { name: CLASSIC.seqno, value: String(seqno) },
    { name: CLASSIC.recipient, value: String(to) },
  ];
  return { writes, to };
}

/** Our copy of the four fields, and the reading of a frame from them once the recipient is set. */
export class MessageFields {
  readonly #values = new Map<string, string>();
  /** The recipient has been set, but the other fields do not match it yet. */
  #isPending = false;
  #lastRead: string | undefined;

  get(name: string): string {
    return this.#values.get(name) ?? '0';
  }

  handleOwnWrite({ name, value }: Write): void {
    this.#values.set(name, value);
    if (name === CLASSIC.message) this.#lastRead = value;
    if (name === CLASSIC.recipient) this.#isPending = false;
  }

  handleVariable(name: string, value: string): Frame | Unread | undefined {
    this.#values.set(name, value);
    const isRecipient = name === CLASSIC.recipient;
    if (isRecipient) this.#isPending = value !== '0';
    if (!this.#isPending) return undefined;
    const message = this.get(CLASSIC.message);
    if (message === this.#lastRead) return isRecipient ? 'stale' : undefined;
    const context = this.get(CLASSIC.type) + this.get(CLASSIC.seqno) + this.get(CLASSIC.recipient);
    const frame = openWrapping.unwrap(message, context);
    if (typeof frame === 'string') return isRecipient ? 'junk' : undefined;
    this.#isPending = false;
    this.#lastRead = message;
    return frame;
  }
}
