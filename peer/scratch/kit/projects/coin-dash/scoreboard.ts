import {
  above,
  and,
  cloneMyself,
  define,
  equals,
  floor,
  goTo,
  join,
  minus,
  or,
  plus,
  repeat,
  type Sprite,
  setSize,
  show,
  stopIf,
  times,
  type Value,
  variable,
  wear,
  when,
  whenCloned,
  whenReceived,
} from '../../language/index.ts';
import { awayUsers, myName, users } from '../../sprite/public.ts';
import { LETTER_COSTUMES, useGold, useWhite, write } from '../lettering.ts';
import { PANEL } from './art.ts';
import { leaders, myBest, myPoints, points } from './referee.ts';
import { isPhase, PHASE, playSeconds, roundTime, scoreboard } from './rounds.ts';

const rank = variable('rank');

const drawLeaders = define(
  'draw the top (count) at x: (x) y: (y) size: (percent)',
  'Your own line is gold.',
  (count, x, y, percent) => {
    const lineY = minus(y, times(rank, percent, 0.25));
    rank.set(0);
    repeat(count, () => {
      rank.change(1);
      stopIf(above(rank, leaders.length));
      when(equals(leaders.item(rank), myName), useGold, useWhite);
      write(join(rank, '.'), minus(x, percent), lineY, percent, 30);
      write(leaders.item(rank), x, lineY, percent, times(percent, 1.6));
      write(points.item(rank), plus(x, percent), lineY, percent, 30);
    });
  },
);

const drawResults = define('draw the results', 'They stay up until the next round.', () => {
  const announce = (text: Value): void => write(text, 0, 124, 140, 270);
  wear(PANEL.name);
  setSize(100);
  goTo(0, 22);
  cloneMyself();
  when(
    equals(points.item(1), points.item(2)),
    () => announce('It is a draw!'),
    () =>
      when(
        equals(leaders.item(1), myName),
        () => announce('You win!'),
        () => announce(join(leaders.item(1), ' wins!')),
      ),
  );
  write(join('You got ', myPoints, '. Your best is ', myBest, '.'), 0, -87, 80, 270);
  drawLeaders(7, 0, 105, 90);
});

const drawAll = define('draw the scoreboard', 'What it shows depends on the phase of the round.', () => {
  useGold();
  stopIf(isPhase(PHASE.results), drawResults);
  stopIf(or(isPhase(PHASE.joining), isPhase(PHASE.ready)), () => {
    write('Coin Dash', 0, 150, 200, 400);
    useWhite();
    when(isPhase(PHASE.ready), () => write(minus(0, floor(roundTime)), 0, 50, 400, 400));
  });
  write(myName, -180, 168, 60, 110);
  write(myPoints, -180, 146, 140, 110);
  when(
    isPhase(PHASE.go),
    () => write(minus(playSeconds, floor(roundTime)), 0, 160, 140, 100),
    () => write('Time is up!', 0, 155, 180, 200),
  );
  when(and(equals(users.length, 0), above(awayUsers.length, 0)), () =>
    write('Lost touch with the others. Hang on...', 0, 118, 80, 400),
  );
  drawLeaders(3, 168, 183, 58);
});

export const scoreboardSprite: Sprite = {
  name: 'Scoreboard',
  costumes: [...LETTER_COSTUMES, PANEL],
  x: 0,
  y: 0,
  hidden: true,
  columns: [
    {
      heading: 'THE SCOREBOARD',
      scripts: [
        whenReceived(scoreboard.DRAW, 'The Referee sends this when something has changed.', drawAll),
        drawAll,
        drawResults,
        drawLeaders,
        whenCloned('The sprite itself stays hidden.', show),
      ],
    },
    scoreboard.column,
  ],
};
