import { PAYLOAD_KIND } from '../../../../../protocol/payload.ts';
import {
  above,
  and,
  asText,
  below,
  define,
  differs,
  equals,
  mod,
  not,
  or,
  plus,
  stopIf,
  variable,
  when,
} from '../../language/index.ts';
import { warn } from '../hints.ts';
import { countUp } from '../loops.ts';
import { now, since } from '../time.ts';
import { allowed, checkChange } from './checks.ts';
import { claimantsTurn, closeContest, contest, contestRow, hasEntered, openContest } from './contests.ts';
import {
  asItem,
  body,
  found,
  isTombstone,
  made,
  makeBody,
  makeEntry,
  myAuthor,
  spellBody,
  takeApart,
  warnOfLetters,
} from './entry.ts';
import { MAX_CLAIMS } from './limits.ts';
import { isDrafted, wish, wishes, wishRow } from './pending.ts';
import { awaitedKeys, sharedKeys, wonKeys } from './public.ts';
import { findEntry, held, isSet } from './store.ts';

/** Their proposals must share our frames. */
const OPEN_AT_ONCE = 4;
/** Another script may be about to join. */
const WAIT_FOR_JOIN_SECONDS = 3;

const wishingSince = variable('wishing since');
export const hasWishes = above(wishes.size, 0);

export function remindToJoin(): void {
  when(and(hasWishes, above(since(wishingSince), WAIT_FOR_JOIN_SECONDS)), () =>
    warn('A claim is waiting. Use "join as" first.'),
  );
}

export const endWish = define(
  'end the claim to (key)',
  'Any script that is waiting for it carries on.',
  (key) => {
    awaitedKeys.delete(awaitedKeys.indexOf(key));
    wishRow.set(wish.key.all.indexOf(key));
    when(above(wishRow, 0), wishes.deleteRow);
  },
);

export const addWish = define(
  'wish for (name) with (value)',
  'Our claims wait in the "wish" lists until they are settled. Claiming a name again meanwhile changes nothing.',
  (name, value) => {
    const key = asText(name);
    stopIf(wish.key.all.contains(key));
    stopIf(and(isSet(key), not(isDrafted(key))), () => endWish(key));
    stopIf(not(below(wishes.size, MAX_CLAIMS)), () => {
      warn(`${MAX_CLAIMS} claims are waiting already.`);
      endWish(key);
    });
    checkChange(name, value, plus(sharedKeys.length, wishes.size, 1));
    stopIf(equals(allowed, 'no'), () => endWish(key));
    when(not(hasWishes), () => wishingSince.set(now));
    wishRow.set(plus(wishes.size, 1));
    wishes.insert({ key, name, value });
  },
);

export const enterContest = define(
  'enter the contest for this wish',
  'A set or a delete that we made first must be done first. If a rival is claiming this name already, we use their capitals.',
  () => {
    contestRow.set(contest.name.all.indexOf(wish.key));
    stopIf(or(hasEntered, isDrafted(wish.key)));
    stopIf(isSet(wish.key), () => endWish(wish.key));
    when(
      equals(contestRow, 0),
      () => spellBody(wish.name, wish.value),
      () => {
        takeApart(asItem(contest.proposed));
        makeBody(PAYLOAD_KIND.text, found.name, wish.value);
      },
    );
    stopIf(equals(body, ''), () => {
      warnOfLetters();
      endWish(wish.key);
    });
    makeEntry(0, body);
    findEntry(asItem(made));
    openContest(plus(held.version, 0));
    stopIf(equals(contestRow, 0));
    contest.name.set(wish.key);
    contest.body.set(body);
    contest.heardAt.set(now);
    when(above(contest.highest, 0), () => contest.startAt.set(claimantsTurn));
  },
);

const turn = variable('wish turn');

export const enterContests = define('enter contests', 'We work on our oldest few claims at a time.', () => {
  countUp(turn, OPEN_AT_ONCE, () => {
    stopIf(above(turn, wishes.size));
    wishRow.set(turn);
    enterContest();
  });
});

export const settleClaims = define(
  'settle claims to the entry just stored',
  "We have won if it is a claim's entry, which has an odd version, and we are its author. A winner may delete it before we hear, and we have lost all the same. So has a claim to this name with other capitals.",
  () => {
    const key = asText(held.name);
    wonKeys.delete(wonKeys.indexOf(key));
    contestRow.set(contest.name.all.indexOf(key));
    when(and(not(isTombstone), differs(contest.id, found.id)), closeContest);
    // This comes last, since `eachContest` carries on from that row.
    contestRow.set(contest.id.all.indexOf(found.id));
    when(and(above(contestRow, 0), above(found.version, contest.base)), () => {
      when(and(isTombstone, hasEntered, above(held.value, contest.base)), () => endWish(key));
      closeContest();
    });
    stopIf(or(isTombstone, isDrafted(key), not(wish.key.all.contains(key))));
    when(
      and(equals(mod(found.version, 2), 1), equals(found.author, myAuthor), awaitedKeys.contains(key)),
      () => wonKeys.add(key),
    );
    endWish(key);
  },
);
