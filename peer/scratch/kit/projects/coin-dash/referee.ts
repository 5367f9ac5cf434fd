import {
  above,
  below,
  broadcast,
  define,
  differs,
  equals,
  floor,
  forever,
  letter,
  list,
  minus,
  mod,
  not,
  or,
  over,
  plus,
  repeat,
  resetTimer,
  type Sprite,
  startSound,
  stopIf,
  until,
  username,
  type Value,
  variable,
  when,
  whenFlagClicked,
  whenReceived,
} from '../../language/index.ts';
import { sharedClock, startClock } from '../../sprite/clock/public.ts';
import { awayUsers, copiedBlocks, joinAs, myName, USERS_CHANGED, users } from '../../sprite/public.ts';
import {
  changedName,
  deleteShared,
  readShared,
  SHARED_CHANGED,
  sharedValue,
} from '../../sprite/shared/public.ts';
import { COG } from '../art.ts';
import { keepOwnName } from '../own-name.ts';
import { SOUNDS } from '../sounds.ts';
import {
  BUILD_LEVEL,
  CLEAR_LEVEL,
  coinCount,
  coinName,
  isGem,
  isPhase,
  nameTags,
  oldSet,
  PHASE,
  phase,
  playSeconds,
  READY_SECONDS,
  RESULTS_SECONDS,
  round,
  roundTime,
  STOP_SECONDS,
  scoreboard,
  setOf,
  thisSet,
} from './rounds.ts';

const GEM_POINTS = 3;

export const leaders = list('leaders', 'shared');
export const points = list('points', 'shared');
export const myPoints = variable('my points', 'shared');
export const myBest = variable('my best', 'shared');
const roundSeconds = variable('round seconds');
const second = variable('second');
const number = variable('number');
const rank = variable('rank');
const total = variable('total');

const eachCoin = (set: Value, body: () => void): void => {
  number.set(0);
  repeat(coinCount, () => {
    number.change(1);
    readShared(coinName(set, number));
    when(differs(sharedValue, ''), body);
  });
};

const give = define(
  'give (worth) points to (name)',
  'The list stays in order, with the best player first.',
  (worth, name) => {
    rank.set(leaders.indexOf(name));
    total.set(plus(points.item(rank), worth));
    leaders.delete(rank);
    points.delete(rank);
    rank.set(1);
    until(below(plus(points.item(rank), 0), total), () => rank.change(1));
    leaders.insert(rank, name);
    points.insert(rank, total);
  },
);

const count = define(
  'count the points',
  'Nobody sends a score. Everyone counts who has each coin, so the scores agree, even after a reload. We only show the names of players who are here.',
  () => {
    leaders.clear();
    points.clear();
    eachCoin(thisSet, () =>
      when(
        or(equals(sharedValue, myName), users.contains(sharedValue), awayUsers.contains(sharedValue)),
        () =>
          when(
            isGem(number),
            () => give(GEM_POINTS, sharedValue),
            () => give(1, sharedValue),
          ),
      ),
    );
    total.set(plus(points.item(leaders.indexOf(myName)), 0));
    when(above(total, myPoints), () => startSound(SOUNDS.ding.name));
    myPoints.set(total);
    when(above(myPoints, myBest), () => myBest.set(myPoints));
    scoreboard.redraw();
  },
);

const startRound = define('start round (which)', 'A latecomer starts in the middle of one.', (which) => {
  round.set(which);
  thisSet.set(setOf(round));
  oldSet.set(setOf(plus(round, 1)));
  broadcast(CLEAR_LEVEL);
  broadcast(BUILD_LEVEL);
  count();
});

const enter = define(
  'be in phase (name) with sound (sound)',
  'Before the next round, we free the old coins of anyone who has left. We never touch those of someone who is here: if our clock were still wrong, they could be the coins of this round.',
  (name, sound) => {
    stopIf(equals(phase, name));
    phase.set(name);
    startSound(sound);
    when(isPhase(PHASE.results), () =>
      eachCoin(oldSet, () =>
        when(not(users.contains(sharedValue)), () => deleteShared(coinName(oldSet, number))),
      ),
    );
    nameTags.redraw();
    scoreboard.redraw();
  },
);

const followClock = define(
  'follow the clock',
  'Nobody is in charge. The shared clock is the same for everyone, so rounds start and end together.',
  () => {
    const roundNow = floor(over(sharedClock, roundSeconds));
    when(differs(round, roundNow), () => startRound(roundNow));
    roundTime.set(minus(mod(sharedClock, roundSeconds), READY_SECONDS));
    when(differs(second, floor(roundTime)), () => {
      second.set(floor(roundTime));
      scoreboard.redraw();
    });
    stopIf(below(roundTime, 0), () => enter(PHASE.ready, SOUNDS.beep.name));
    stopIf(below(roundTime, playSeconds), () => enter(PHASE.go, SOUNDS.whistle.name));
    stopIf(below(roundTime, plus(playSeconds, STOP_SECONDS)), () => enter(PHASE.stop, SOUNDS.whistle.name));
    enter(PHASE.results, SOUNDS.fanfare.name);
  },
);

const begin = whenFlagClicked(
  'Try a shorter round! The extra seconds are for the countdown and the results.',
  () => {
    playSeconds.set(45);
    coinCount.set(60);
    roundSeconds.set(plus(playSeconds, READY_SECONDS + STOP_SECONDS + RESULTS_SECONDS));
    myBest.set(0);
    phase.set(PHASE.joining);
    resetTimer();
    joinAs(username);
    startClock();
    startRound(0);
    forever(() => when(above(sharedClock, 0), followClock));
  },
);

const noticeCoin = whenReceived(SHARED_CHANGED, 'Someone has got a coin.', () =>
  when(equals(letter(1, changedName), thisSet), count),
);

const noticeUsers = whenReceived(USERS_CHANGED, 'Someone has come or gone.', () => {
  nameTags.redraw();
  count();
});

export const referee: Sprite = {
  name: 'Referee',
  costumes: [COG],
  sounds: [SOUNDS.beep, SOUNDS.whistle, SOUNDS.fanfare, SOUNDS.ding],
  x: 0,
  y: 0,
  hidden: true,
  columns: [
    { heading: 'THE ROUNDS', scripts: [begin, followClock, startRound, enter] },
    { heading: 'THE SCORES', scripts: [noticeCoin, noticeUsers, count, give, keepOwnName(startClock)] },
    { heading: 'THE WRITING', scripts: [scoreboard.redrawer, nameTags.redrawer] },
    copiedBlocks(joinAs, startClock, readShared, deleteShared),
  ],
};
