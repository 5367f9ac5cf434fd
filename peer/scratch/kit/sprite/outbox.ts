import { CODEC } from '../../../../protocol/codec/parcel.ts';
import { PAYLOAD_KIND } from '../../../../protocol/payload.ts';
import {
  above,
  asText,
  below,
  define,
  equals,
  join,
  length,
  list,
  not,
  or,
  type Reporter,
  stopIf,
  times,
  until,
  type Value,
  variable,
  when,
} from '../language/index.ts';
import { MAX_LETTERS, MAX_WAITING_SENDS } from './limits.ts';
import { findUser, found, matches, peer } from './peers.ts';
import { sendStatus } from './public.ts';
import { isJoined } from './self.ts';
import { encode, encoded, name, tidyName } from './text.ts';
import { isPast, later } from './time.ts';

export const TEXT_PARCEL = `${CODEC.text}${PAYLOAD_KIND.text}`;
/** Time enough for those who are in the room to answer our hello. */
const WAIT_FOR_NAME_SECONDS = 3;
const NOBODY_YET = '?';

export const job = variable('job');
const lists = {
  number: list('outbox number'),
  name: list('outbox name'),
  id: list('outbox id'),
  findBy: list('outbox find by'),
  parcel: list('outbox parcel'),
  sentDigits: list('outbox digits sent'),
};
export const waitingSends = lists.number.length;
export const jobParcel = lists.parcel.item(job);
export const jobSentDigits = lists.sentDigits.item(job);
export const isJobForPeer = equals(lists.id.item(job), asText(peer.id));
export const firstJobForPeer = lists.id.indexOf(asText(peer.id));

export const notSent = (why: string): string => `not sent: ${why}`;

export const addToOutbox = define(
  'put send (number) for (user) in the outbox: (text)',
  'Wraps the text as a parcel: a few digits that say how long it is, and then its letters. Send numbers are used again in the end, so an old send may have to give up its number.',
  (number, user, text) => {
    const refuseIf = (condition: Reporter, why: string): void =>
      stopIf(condition, () => sendStatus.item(number).set(notSent(why)));
    lists.number.item(lists.number.indexOf(number)).set(0);
    refuseIf(above(length(text), MAX_LETTERS), `it has more than ${MAX_LETTERS} letters`);
    refuseIf(not(below(waitingSends, MAX_WAITING_SENDS)), 'too many messages are waiting');
    encode(text);
    refuseIf(
      below(length(encoded), times(2, length(text))),
      'use only English letters, digits, spaces and punctuation',
    );
    tidyName(user);
    refuseIf(equals(name, ''), 'it does not say who it is for');
    lists.number.add(number);
    lists.name.add(name);
    lists.id.add(NOBODY_YET);
    lists.findBy.add(later(WAIT_FOR_NAME_SECONDS));
    lists.parcel.add(join(TEXT_PARCEL, length(length(encoded)), length(encoded), encoded));
    lists.sentDigits.add(0);
  },
);

export const finishJob = define(
  'finish the job: (status)',
  'Tells the project how one send ended, and takes it out of the outbox.',
  (status) => {
    sendStatus.item(lists.number.item(job)).set(status);
    for (const one of Object.values(lists)) one.delete(job);
  },
);

export const finishWrittenJobs = define(
  'finish what this peer was sent: (status)',
  'Finishes the sends whose last digit has gone out. "job" ends up at the next one for this peer, or at 0.',
  (status) => {
    job.set(firstJobForPeer);
    until(or(equals(job, 0), below(jobSentDigits, length(jobParcel))), () => {
      finishJob(status);
      job.set(firstJobForPeer);
    });
  },
);

export const addressJobs = define(
  'address the outbox',
  'Finds the user for each new send. One who is not here yet gets a few seconds to turn up. A shared name fails at once, or later sends could overtake it.',
  () => {
    const fail = (why: Value): void => {
      finishJob(join(notSent(''), why));
      job.change(-1);
    };
    const failIfLate = (): void =>
      when(isPast(lists.findBy.item(job)), () =>
        when(
          isJoined,
          () => fail(join('nobody else here is called ', lists.name.item(job))),
          () => fail('join first'),
        ),
      );
    job.set(lists.id.indexOf(NOBODY_YET));
    until(or(equals(job, 0), above(job, waitingSends)), () => {
      when(equals(lists.id.item(job), NOBODY_YET), () => {
        findUser(lists.name.item(job));
        when(
          equals(matches, 1),
          () => lists.id.item(job).set(asText(peer.id.all.item(found))),
          () => when(above(matches, 1), () => fail('several users have that name, so use an id'), failIfLate),
        );
      });
      job.change(1);
    });
  },
);

export const emptyOutbox = define('empty the outbox', 'For when we leave.', () => {
  job.set(1);
  until(equals(waitingSends, 0), () => finishJob(notSent('you left')));
});
