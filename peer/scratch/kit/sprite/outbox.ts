import { CODEC } from '../../../../protocol/codec/parcel.ts';
import { PAYLOAD_KIND } from '../../../../protocol/payload.ts';
import {
  above,
  and,
  asText,
  below,
  define,
  equals,
  join,
  type List,
  length,
  letter,
  not,
  or,
  plus,
  type Reporter,
  sameText,
  stopIf,
  times,
  until,
  variable,
  when,
} from '../language/index.ts';
import { i } from './digits.ts';
import { MAX_LETTERS, MAX_WAITING_SENDS } from './limits.ts';
import { assembly, eachPart } from './part.ts';
import { capability, eachUser, findUser, found, isInDoubtAt, matches, peer } from './peers.ts';
import { DELIVERED, sendStatus, WAITING } from './public.ts';
import { isJoined } from './self.ts';
import { type Cell, cell } from './table.ts';
import { encode, encoded, name, tidyName } from './text.ts';
import { isPast, later } from './time.ts';

export const TEXT_PARCEL = `${CODEC.text}${PAYLOAD_KIND.text}`;
/** Time enough for those who are in the room to answer our hello. */
const WAIT_FOR_NAME_SECONDS = 3;
export const NOBODY_YET = '?';

export const job = variable('_job');
const jobNumber = variable('job number');

export const jobField = (fieldName: string): Cell => cell(`outbox ${fieldName}`, job);

export const outbox = {
  number: jobField('number'),
  name: jobField('name'),
  id: jobField('id'),
  findBy: jobField('find by'),
  parcel: jobField('parcel'),
  digitsCut: jobField('digits sent'),
};
const partsLists = (): List[] => assembly().parts.flatMap(({ jobLists }) => jobLists ?? []);

export const waitingSends = outbox.number.all.length;
/** Of those that still have digits to cut. */
export const firstJobForPeer = outbox.id.all.indexOf(asText(peer.id));

export const notSent = (why: string): string => `not sent: ${why}`;
export const TOO_MANY = 'too many messages are waiting';

export const report = define(
  'report on send (number): (status)',
  'Tells the project how a send ended. Only the first report counts.',
  (number, status) => {
    when(equals(sendStatus.item(number), WAITING), () => sendStatus.item(number).set(status));
    eachPart('report', number, status);
  },
);

export const insertJob = define(
  'insert job (place): send (number) for (user) with id (id) holding (parcel)',
  'The "outbox" lists make a table, with a row for each job. "_job" says which one we are working on.',
  (place, number, user, id, parcel) => {
    outbox.number.all.insert(place, number);
    outbox.name.all.insert(place, user);
    outbox.id.all.insert(place, id);
    outbox.findBy.all.insert(place, later(WAIT_FOR_NAME_SECONDS));
    outbox.parcel.all.insert(place, parcel);
    for (const one of [outbox.digitsCut.all, ...partsLists()]) one.insert(place, 0);
  },
);

export const addParcel = define(
  'add send (number) for (user) as a parcel of kind (kind): (first digits) (text)',
  'A parcel is a few digits that say what it is and how long, and then its letters. Send numbers are used again in the end, so an old send may have to give up its number.',
  (number, user, kind, firstDigits, text) => {
    const refuseIf = (condition: Reporter, why: string): void =>
      stopIf(condition, () => report(number, notSent(why)));
    const numbers = outbox.number.all;
    until(not(and(above(number, 0), numbers.contains(number))), () =>
      numbers.item(numbers.indexOf(number)).set(0),
    );
    refuseIf(above(length(text), MAX_LETTERS), `it has more than ${MAX_LETTERS} letters`);
    refuseIf(not(below(waitingSends, MAX_WAITING_SENDS)), TOO_MANY);
    encode(text);
    refuseIf(
      below(length(encoded), times(2, length(text))),
      'use only English letters, digits, spaces and punctuation',
    );
    refuseIf(equals(user, ''), 'it does not say who it is for');
    encoded.set(join(firstDigits, encoded));
    const parcel = join(kind, length(length(encoded)), length(encoded), encoded);
    insertJob(plus(waitingSends, 1), number, user, NOBODY_YET, parcel);
  },
);

export const addToOutbox = define(
  'put send (number) for (user) in the outbox: (text)',
  'It waits there until it has been acknowledged.',
  (number, user, text) => {
    tidyName(user);
    addParcel(number, name, TEXT_PARCEL, '', text);
  },
);

export const finishJob = define(
  'finish the job: (status)',
  'Takes it out of the outbox. A send that needed several jobs is only delivered when they all are.',
  (status) => {
    jobNumber.set(outbox.number);
    for (const one of [...Object.values(outbox).map(({ all }) => all), ...partsLists()]) one.delete(job);
    stopIf(and(equals(status, DELIVERED), outbox.number.all.contains(jobNumber)));
    report(jobNumber, status);
  },
);

export const refuseJob = define(
  'refuse the job because (why)',
  '"_job" steps back, so that the one after it is not skipped.',
  (why) => {
    finishJob(join(notSent(''), why));
    job.change(-1);
  },
);

const addressJob = define(
  'address the job',
  'A user who is not here yet gets a few seconds to turn up. A name that two users have fails, unless one of them may have just reloaded: then this job and all later ones wait until we know.',
  () => {
    findUser(outbox.name);
    stopIf(above(matches, 1), () => {
      eachUser(() =>
        stopIf(and(isInDoubtAt(i), sameText(peer.name.all.item(i), outbox.name)), () =>
          job.set(waitingSends),
        ),
      );
      refuseJob('several users have that name, so use an id');
    });
    stopIf(equals(matches, 0), () =>
      when(isPast(outbox.findBy), () =>
        when(
          isJoined,
          () => refuseJob(join('nobody else here is called ', outbox.name)),
          () => refuseJob('join first'),
        ),
      ),
    );
    const isMessage = equals(letter(2, outbox.parcel), PAYLOAD_KIND.text);
    stopIf(and(isMessage, above(capability('refusesMessages', found), 0)), () =>
      refuseJob('they do not listen for messages'),
    );
    eachPart('vetRecipient');
    outbox.id.set(asText(peer.id.all.item(found)));
    eachPart('addressed');
  },
);

export const addressJobs = define('address the outbox', 'Finds the user for each new send.', () => {
  job.set(outbox.id.all.indexOf(NOBODY_YET));
  until(or(equals(job, 0), above(job, waitingSends)), () => {
    eachPart('addressFirst');
    when(equals(outbox.id, NOBODY_YET), addressJob);
    job.change(1);
  });
});

export const emptyOutbox = define('empty the outbox', 'For when we leave.', () => {
  job.set(1);
  until(equals(waitingSends, 0), () => finishJob(notSent('you left')));
});

export const OUTBOX = [
  ...[addToOutbox, addParcel, insertJob, addressJobs, addressJob],
  ...[refuseJob, finishJob, report, emptyOutbox],
];
