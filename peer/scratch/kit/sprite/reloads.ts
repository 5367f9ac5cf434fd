import {
  above,
  and,
  asText,
  contains,
  define,
  equals,
  not,
  or,
  sameText,
  stopIf,
  variable,
  when,
} from '../language/index.ts';
import { countUp } from './loops.ts';
import { job, NOBODY_YET, outbox, waitingSends } from './outbox.ts';
import { removePeer } from './pairing.ts';
import { eachPeer, findUser, found, isAway, isListedAt, isProject, peer, row } from './peers.ts';
import { awayUsers } from './public.ts';

const awaitedJobs = variable('jobs by name');

export const followReload = define(
  'see if this away user has reloaded',
  'If sends to their name are waiting, and a newer user has that name, the sends go there. A reloaded project remembers nothing, so it cannot get one twice. Another kind of program might, so it gets only those that never went out whole.',
  () => {
    stopIf(not(outbox.name.all.contains(peer.name)));
    findUser(peer.name);
    stopIf(not(and(isListedAt(found), above(found, row))));
    awaitedJobs.set(0);
    countUp(job, waitingSends, () => {
      when(and(sameText(outbox.name, peer.name), contains(outbox.id, peer.id)), () => {
        awaitedJobs.change(1);
        when(or(isProject, equals(outbox.id, asText(peer.id))), () => {
          outbox.id.set(NOBODY_YET);
          outbox.digitsCut.set(0);
        });
      });
    });
    when(above(awaitedJobs, 0), () => removePeer('they started afresh'));
  },
);

/** Before new sends are addressed, or they would overtake. */
export function followReloads(): void {
  when(and(above(awayUsers.length, 0), above(waitingSends, 0)), () =>
    eachPeer(() => when(isAway, followReload)),
  );
}
