import { CRC_DIGITS } from '../../../../protocol/wire/digits.ts';
import { KIND, WIDTH } from '../../../../protocol/wire/fields.ts';
import {
  above,
  and,
  below,
  define,
  equals,
  join,
  list,
  not,
  or,
  type Reporter,
  repeat,
  variable,
  when,
} from '../language/index.ts';
import { pad, piece } from './digits.ts';
import { eachPart } from './part.ts';
import { isPaired, peer, row } from './peers.ts';
import { ACK_DIGITS, addRecord, RECORD_HEADER_DIGITS, room } from './records.ts';
import { mustWrite } from './segments.ts';
import { isPast, later, now, since } from './time.ts';
import { PASS, RETRY_SECONDS } from './window.ts';

/** Once because it is due, and then in the spare room of the next frames. */
const WRITES = 4;

const debt = variable('_debt');
const body = variable('_acknowledgement', 'sprite', '');

/** The peers who are owed an answer of one kind, in order of waiting. `addOne` answers the current row. */
export function answerQueue(noun: string, isFull: Reporter, addOne: () => void) {
  const lists = {
    alias: list(`${noun} aliases`),
    dueAt: list(`${noun} due at`),
    writesLeft: list(`${noun} writes left`),
  };
  const [dueAt, writesLeft] = [lists.dueAt.item(debt), lists.writesLeft.item(debt)];
  const isOwed = equals(writesLeft, WRITES);
  const forget = (): void => {
    for (const one of Object.values(lists)) one.delete(debt);
  };

  const owe = define(
    `owe them one ${noun} in (seconds)`,
    'Each peer is in the line only once, and keeps its place until it has been answered.',
    (delay) => {
      debt.set(lists.alias.indexOf(peer.alias));
      when(
        isOwed,
        () => dueAt.set(later(delay)),
        () => {
          forget();
          lists.alias.add(peer.alias);
          lists.dueAt.add(later(delay));
          lists.writesLeft.add(WRITES);
        },
      );
    },
  );

  const add = define(
    `go through the ${noun} line for what is (due or spare)`,
    `Each ${noun} is written once when it is due. In case that frame is missed, it then rides in the next few that have room to spare.`,
    (pass) => {
      debt.set(1);
      repeat(lists.alias.length, () => {
        row.set(peer.alias.all.indexOf(lists.alias.item(debt)));
        const isStale = and(not(isOwed), above(since(dueAt), RETRY_SECONDS));
        when(or(not(isPaired), equals(writesLeft, 0), isStale), forget, () => {
          const isDue = and(equals(pass, PASS.due), isOwed, not(below(now, dueAt)));
          const isSpare = and(equals(pass, PASS.spare), not(isOwed), isPast(dueAt));
          when(and(or(isDue, isSpare), not(isFull)), () => {
            addOne();
            dueAt.set(now);
            writesLeft.change(-1);
            mustWrite.set('yes');
          });
          debt.change(1);
        });
      });
    },
  );
  return { owe, add };
}

const acks = answerQueue('acknowledgement', below(room, RECORD_HEADER_DIGITS + ACK_DIGITS), () => {
  pad(peer.nextIn, WIDTH.seqno);
  body.set(join(peer.alias, piece));
  pad(peer.crcIn, CRC_DIGITS);
  addRecord(KIND.ack, join(body, piece));
});

export const oweAck = acks.owe;

export const addAcks = define(
  'add acknowledgements that are (due or spare)',
  'An acknowledgement holds the number of the segment that we want next, and the CRC of all that we have so far.',
  (pass) => {
    acks.add(pass);
    eachPart('fillAcks', pass);
  },
);

export const ACKNOWLEDGING = [oweAck, addAcks, acks.add];
