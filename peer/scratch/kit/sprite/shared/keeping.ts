import { MAX_VARIABLES } from '../../../../../protocol/variables/limits.ts';
import {
  above,
  and,
  below,
  define,
  differs,
  equals,
  not,
  or,
  sameText,
  stopIf,
} from '../../language/index.ts';
import { settleClaims } from './claims.ts';
import { found, isTombstone } from './entry.ts';
import { dropOutgoing, queueEntry } from './outgoing.ts';
import { quicken } from './schedule.ts';
import { copies } from './sharers.ts';
import {
  entries,
  findEntry,
  held,
  horizon,
  isHeld,
  itemCheck,
  itemRank,
  rankEntry,
  storeEntry,
  unconfirmed,
} from './store.ts';

/** All that the library holds: two merged rooms' variables, and as many deleted ones. */
const MAX_ENTRIES = 4 * MAX_VARIABLES;

export const keepEntry = define(
  'keep the entry (item) with check (check)',
  'Every change comes through here, whoever made it.',
  (item, check) => {
    findEntry(item);
    rankEntry(item, check);
    storeEntry(item);
    settleClaims();
    quicken();
  },
);

export const publish = define(
  'publish the entry (item)',
  'A change of ours is written several times, since any one frame may be missed, and then until someone confirms it.',
  (item) => {
    keepEntry(item, '');
    unconfirmed.add(itemCheck);
    queueEntry(found.id, copies);
  },
);

export const hearEntry = define(
  'hear the entry (item) with check (check) under the horizon (theirs)',
  'We keep it if it beats ours. An entry from before the horizon may be one whose deletion we have forgotten, so it only counts from someone with the same horizon.',
  (item, check, theirs) => {
    findEntry(item);
    stopIf(equals(found.id, ''));
    stopIf(sameText(item, held.item), () => {
      rankEntry(item, held.check);
      dropOutgoing(found.id, 1);
    });
    rankEntry(item, check);
    stopIf(and(isHeld, not(above(itemRank, held.rank))));
    stopIf(and(not(isHeld), not(below(entries.size, MAX_ENTRIES))));
    stopIf(
      and(
        above(found.version, 0),
        not(above(found.version, horizon)),
        or(isTombstone, differs(theirs, horizon)),
      ),
    );
    dropOutgoing(found.id, copies);
    keepEntry(item, itemCheck);
  },
);
