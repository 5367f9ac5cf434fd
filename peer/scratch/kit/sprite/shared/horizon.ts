import { PAYLOAD_KIND } from '../../../../../protocol/payload.ts';
import { DELETED } from '../../../../../protocol/variables/entry.ts';
import { IN_STEP_MS, KEPT_TOMBSTONES, TOMBSTONE_LIFE_MS } from '../../../../../protocol/variables/horizon.ts';
import { DIGITS, HIGHEST_FOLLOWED_VERSION } from '../../../../../protocol/variables/limits.ts';
import {
  above,
  and,
  asText,
  below,
  define,
  equals,
  mod,
  not,
  or,
  stopIf,
  variable,
  when,
} from '../../language/index.ts';
import { pad, piece } from '../digits.ts';
import { seconds } from '../limits.ts';
import { later, since } from '../time.ts';
import { startCatchUp } from './catch-up.ts';
import { noteChange } from './changes.ts';
import { contest, contests, eachContest } from './contests.ts';
import { addDraft } from './drafts.ts';
import { isDrafted } from './pending.ts';
import { promptSummary } from './schedule.ts';
import {
  dropEntry,
  eachEntry,
  entries,
  held,
  horizon,
  isHeldLive,
  mark,
  showHeld,
  unconfirmed,
} from './store.ts';

const CHECK_SECONDS = 60;

export const tidyAt = variable('forget deletions at');
const inStep = variable('in step', 'sprite', 'no');
const limit = variable('lowest young deletion');
const best = variable('highest old deletion');
const bestMark = variable('its mark');
const oldCount = variable('old deletions');
const forgotten = variable('forgotten name', 'sprite', '');

/** Version 0 is an origin, which is never forgotten. */
const isDeletion = and(not(isHeldLive), above(held.version, 0));
const markOfHeld = mod(held.check, 10 ** DIGITS.mark);

export const forgetEntry = define(
  'forget the entry',
  'If it is a change of ours that nobody has confirmed, we make that change again.',
  () => {
    forgotten.set(held.name);
    when(and(unconfirmed.contains(held.check), not(isDrafted(asText(forgotten)))), () =>
      when(
        isHeldLive,
        () => addDraft(PAYLOAD_KIND.text, forgotten, held.value),
        () => addDraft(DELETED, forgotten, ''),
      ),
    );
    stopIf(not(isHeldLive), dropEntry);
    dropEntry();
    showHeld(forgotten);
    noteChange(forgotten);
  },
);

export const followHorizon = define(
  'move the horizon to (version) with the mark (mark)',
  'Deletions up to the horizon are forgotten. If we have long had the last of them, we have missed none. Otherwise any old entry of ours may have been deleted, so we drop them all and catch up.',
  (version, lastMark) => {
    inStep.set('no');
    eachEntry(() =>
      when(equals(held.version, version), () =>
        when(
          and(isDeletion, equals(markOfHeld, lastMark), above(since(held.heldSince), seconds(IN_STEP_MS))),
          () => inStep.set('yes'),
        ),
      ),
    );
    horizon.set(version);
    mark.set(lastMark);
    eachEntry(() =>
      when(and(above(held.version, 0), not(above(held.version, version))), () =>
        when(or(not(isHeldLive), equals(inStep, 'no'), unconfirmed.contains(held.check)), forgetEntry),
      ),
    );
    eachContest(() => {
      when(not(above(contest.base, version)), () => contest.base.set(0));
      contest.isMine.set('no');
    });
    promptSummary();
    stopIf(equals(inStep, 'yes'));
    for (const one of contests.lists) one.clear();
    startCatchUp();
  },
);

export const forgetDeletions = define(
  'forget old deletions',
  'Otherwise a game that keeps making up new names would fill the table.',
  () => {
    tidyAt.set(later(CHECK_SECONDS));
    stopIf(not(above(entries.size, 2 * KEPT_TOMBSTONES)));
    limit.set(HIGHEST_FOLLOWED_VERSION);
    eachEntry(() =>
      when(
        and(isDeletion, below(since(held.heldSince), seconds(TOMBSTONE_LIFE_MS)), below(held.version, limit)),
        () => limit.set(held.version),
      ),
    );
    best.set(0);
    oldCount.set(0);
    eachEntry(() =>
      when(and(isDeletion, below(held.version, limit)), () => {
        oldCount.change(1);
        when(above(held.version, best), () => {
          best.set(held.version);
          bestMark.set(markOfHeld);
        });
      }),
    );
    stopIf(below(oldCount, KEPT_TOMBSTONES));
    pad(bestMark, DIGITS.mark);
    followHorizon(best, piece);
  },
);
