import {
  above,
  and,
  asText,
  below,
  contains,
  define,
  equals,
  join,
  not,
  or,
  plus,
  stopIf,
  until,
  variable,
  when,
} from '../../language/index.ts';
import { LONG_AGO, NEVER } from '../limits.ts';
import { countUp } from '../loops.ts';
import {
  addParcel,
  finishJob,
  insertJob,
  job,
  jobField,
  NOBODY_YET,
  outbox,
  refuseJob,
  report,
  TEXT_PARCEL,
  TOO_MANY,
  waitingSends,
} from '../outbox.ts';
import { capability, eachPeer, isListed, isPaired, peer } from '../peers.ts';
import { awayUsers, DELIVERED, users } from '../public.ts';
import { isJoined } from '../self.ts';
import { isPast, later } from '../time.ts';
import { closeRun, cutPieces, endOfPieces, keptPieces, nextPiece } from './pieces.ts';

/** No user can have this name, since "@" is tidied out of names. */
const EVERYONE = '@everyone';
/** Time enough for those who are in the room to answer our hello. */
const MEETING_SECONDS = 2;
/** Those who are away hold no job back, so what is kept for them needs a limit of its own. */
const MOST_KEPT_PIECES = 20_000;

/** The job comes after all the pieces before this one. For a job for everyone, those include its own. */
export const afterPiece = jobField('after piece');
const metEveryoneAt = variable('met everyone at');

const isForEveryone = equals(outbox.name, EVERYONE);
const listens = equals(capability('refusesMessages'), 0);

export const startMeeting = (): void => metEveryoneAt.set(later(MEETING_SECONDS));

export const addForEveryone = define(
  'put send (number) for everyone in the outbox: (text)',
  'If we have only just joined and see nobody yet, it waits a moment for those who are here to answer.',
  (number, text) => {
    job.set(plus(waitingSends, 1));
    addParcel(number, EVERYONE, TEXT_PARCEL, '', text);
    stopIf(not(isJoined));
    when(
      equals(users.length, 0),
      () => outbox.findBy.set(metEveryoneAt),
      () => outbox.findBy.set(LONG_AGO),
    );
  },
);

const addressEveryone = define(
  'address the job to everyone',
  'It is for all who are here or away now. A user who cannot read pieces gets a job of their own.',
  () => {
    stopIf(not(isJoined), () => refuseJob('join first'));
    stopIf(equals(plus(users.length, awayUsers.length), 0), () => refuseJob('nobody else is here'));
    stopIf(above(keptPieces, MOST_KEPT_PIECES), () => refuseJob(TOO_MANY));
    when(equals(users.length, 0), () =>
      report(outbox.number, 'unknown: everyone is away, so it only arrives if they come back'),
    );
    outbox.id.set(EVERYONE);
    cutPieces(outbox.parcel);
    afterPiece.set(endOfPieces);
    eachPeer(() =>
      when(and(equals(nextPiece, NEVER), isPaired, listens), () => {
        insertJob(plus(job, 1), outbox.number, EVERYONE, asText(peer.id), outbox.parcel);
        when(not(isListed), () => outbox.number.all.item(plus(job, 1)).set(0));
      }),
    );
  },
);

/** While it waits, so do all later sends, or they would overtake it. */
export function addressIfForEveryone(): void {
  when(and(isForEveryone, equals(outbox.id, NOBODY_YET)), () => {
    stopIf(not(isPast(outbox.findBy)));
    addressEveryone();
  });
}

export const finishUpTo = define(
  'finish the sends before piece (number)',
  'Everyone in "users" has confirmed them.',
  (number) => {
    const oldestJob = outbox.id.all.indexOf(EVERYONE);
    job.set(oldestJob);
    until(or(equals(job, 0), above(afterPiece, number)), () => {
      finishJob(DELIVERED);
      job.set(oldestJob);
    });
  },
);

export const reportDropout = define(
  'report that this user dropped out',
  'The project does not have to wait for them. If they are only away, they still get it all when they come back.',
  () => {
    countUp(job, waitingSends, () => {
      when(and(isForEveryone, or(above(afterPiece, nextPiece), contains(outbox.id, peer.id))), () =>
        report(outbox.number, join('unknown: it may not have reached ', peer.name)),
      );
    });
  },
);

export const joinAudience = define(
  'count this user in from now on',
  'A newcomer gets nothing from before. Nor does a user who starts afresh, because it might then arrive twice.',
  () => {
    when(below(nextPiece, endOfPieces), reportDropout);
    when(and(above(capability('readsPieces'), 0), listens), () => nextPiece.set(endOfPieces));
    closeRun();
  },
);

export const AUDIENCE = [addForEveryone, addressEveryone, joinAudience, finishUpTo, reportDropout];
