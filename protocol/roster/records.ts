import { decodeText, encodeText } from '../codec/text.ts';
import { NAME_PATTERN } from '../limits.ts';
import { fromUtf8, toUtf8 } from '../payload.ts';
import { SMALLEST_LIMIT_BYTES } from '../wire/capabilities.ts';
import { pad } from '../wire/digits.ts';
import { KIND, type RecordKind, WIDTH } from '../wire/fields.ts';
import type { FrameRecord } from '../wire/records.ts';

export const PURPOSE = { hello: 0, rollCall: 1, goodbye: 2 } as const;
export const GREETING_DIGITS = WIDTH.alias + 2 * WIDTH.epoch + 1;

/** In place of the 1 of a greeting that asks. */
export const CHALLENGE = 2;

export interface HelloRecord {
  type: 'hello';
  purpose: number;
  id: string;
  epoch: number;
  reads: number;
  limitBytes: number;
  name: string;
}

export interface Greeting {
  to: number;
  /** The sender's epoch for this pairing. */
  mine: number;
  /** The addressee's, as far as the sender knows it, or 0. */
  yours: number;
  asks: boolean;
  /** `mine` is only a nonce to be echoed, from a peer that has us down as away. */
  isChallenge?: true;
}

export type GreetingsRecord = { type: 'greetings'; greetings: Greeting[] };

export const callsRoll = (record: FrameRecord): boolean =>
  record.type === 'hello' && record.purpose === PURPOSE.rollCall;

export const helloKind: RecordKind<HelloRecord> = {
  type: 'hello',
  codes: [KIND.hello],
  encode: ({ purpose, id, epoch, reads, limitBytes, name }) =>
    `${purpose}${id}${epoch}${reads}${Math.log2(limitBytes / SMALLEST_LIMIT_BYTES)}${encodeText(toUtf8(name))}`,
  decode(body) {
    const hello: HelloRecord = {
      type: 'hello',
      purpose: body.number(1),
      id: body.digits(WIDTH.id),
      epoch: body.fullNumber(WIDTH.epoch),
      reads: body.number(1),
      limitBytes: SMALLEST_LIMIT_BYTES * 2 ** body.number(1),
      name: fromUtf8(decodeText(body.digits())),
    };
    if (!NAME_PATTERN.test(hello.name)) throw new RangeError('not a name');
    return hello;
  },
  watch({ purpose, id }, writer) {
    const alias = `(#${writer.party.alias})`;
    if (purpose === PURPOSE.rollCall) writer.report('roll-call', `${alias} calls the roll`);
    else if (purpose !== PURPOSE.goodbye) writer.report('hello', `${alias} says hello`);
    else if (writer.isNews('goodbye', id)) writer.report('goodbye', `${alias} says goodbye`);
  },
};

export const greetingsKind: RecordKind<GreetingsRecord> = {
  type: 'greetings',
  codes: [KIND.greetings],
  encode: ({ greetings }) =>
    greetings
      .map(
        ({ to, mine, yours, asks, isChallenge }) =>
          `${to}${mine}${pad(yours, WIDTH.epoch)}${isChallenge ? CHALLENGE : Number(asks)}`,
      )
      .join(''),
  decode(body) {
    const greetings: Greeting[] = [];
    while (!body.done) {
      const to = body.fullNumber(WIDTH.alias);
      const mine = body.fullNumber(WIDTH.epoch);
      const yours = body.number(WIDTH.epoch);
      const asks = body.number(1);
      greetings.push(
        asks === CHALLENGE
          ? { to, mine, yours, asks: true, isChallenge: true }
          : { to, mine, yours, asks: asks === 1 },
      );
    }
    return { type: 'greetings', greetings };
  },
  watch({ greetings }, writer) {
    for (const { to: alias, mine, yours, asks, isChallenge } of greetings) {
      if (asks) writer.expectAnswer('greeting', alias);
      else if (!writer.isNews('greeting', `${mine} ${yours}`, alias)) continue;
      const to = writer.room.partyAt(alias);
      const words = isChallenge
        ? `asks whether ${to.name} is back`
        : `greets ${to.name}${asks ? ', and asks for an answer' : ''}`;
      writer.report('greeting', words, { to, asks });
      if (yours !== 0 && !isChallenge)
        writer.room.streams.handlePairing(writer.party.alias, alias, mine, yours);
    }
  },
};
