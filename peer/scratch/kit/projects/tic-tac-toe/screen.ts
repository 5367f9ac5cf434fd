import {
  above,
  and,
  below,
  broadcastNamed,
  cloneMyself,
  define,
  differs,
  floor,
  goTo,
  join,
  minus,
  mod,
  not,
  or,
  over,
  plus,
  repeat,
  type Sprite,
  setSize,
  show,
  times,
  variable,
  wear,
  when,
  whenClicked,
  whenCloned,
  whenReceived,
} from '../../language/index.ts';
import { myName, userIds, users } from '../../sprite/public.ts';
import { slab } from '../art.ts';
import { LETTER_COSTUMES, useGold, useWhite, write } from '../lettering.ts';
import { ACTION, clicked, SEATS_ON_A_PAGE, seats, seatsSkipped } from './clicks.ts';
import {
  headline,
  isPlaying,
  isState,
  myMark,
  opponent,
  opponentId,
  STATE,
  screen,
  theirMark,
} from './rules.ts';
import { MARKS } from './squares.ts';

const BUTTON = { width: 140, height: 42 };
const [BLUE, GREEN, RED] = ['blue', 'green', 'red'];
const BOTTOM = -150;
const SIDE = 178;

const action = variable('action', 'sprite', '');
const about = variable('about', 'sprite', '');
const seat = variable('seat');

const isOpponentHere = userIds.contains(opponentId);

const picture = define(
  'put (costume) at x: (x) y: (y)',
  'Everything on the screen is a clone.',
  (costume, x, y) => {
    useGold();
    wear(costume);
    setSize(100);
    goTo(x, y);
    cloneMyself();
    useWhite();
  },
);

const button = define(
  '(colour) button (label) at x: (x) y: (y) that broadcasts (name) about (who)',
  'Its clones remember "action" and "about", so they know what to do when they are clicked.',
  (colour, label, x, y, name, who) => {
    action.set(name);
    about.set(who);
    picture(colour, x, y);
    write(label, x, plus(y, 2), 85, BUTTON.width - 14);
    action.set('');
  },
);

const drawFriends = define('draw the friends', 'A button for each seat on this page, three to a row.', () => {
  const id = seats.item(plus(seatsSkipped, seat, 1));
  when(not(below(seatsSkipped, seats.length)), () => seatsSkipped.set(0));
  when(
    above(users.length, 0),
    () => write('Click a friend to play', 0, 108, 85, 440),
    () => write('Waiting for a friend to open this game', 0, 20, 85, 440),
  );
  write(join('You are ', myName), -150, BOTTOM, 70, 150);
  when(above(seats.length, SEATS_ON_A_PAGE), () => button(GREEN, 'More friends', 0, BOTTOM, ACTION.more, ''));
  seat.set(0);
  repeat(SEATS_ON_A_PAGE, () => {
    const [x, y] = [times(150, minus(mod(seat, 3), 1)), minus(62, times(50, floor(over(seat, 3))))];
    when(userIds.contains(id), () => button(BLUE, users.item(userIds.indexOf(id)), x, y, ACTION.invite, id));
    seat.change(1);
  });
});

const drawPlayers = define('draw the players', 'We are on the left of the board.', () => {
  picture(myMark, -SIDE, 20);
  write('You', -SIDE, -25, 85, 110);
  picture(theirMark, SIDE, 20);
  write(opponent, SIDE, -25, 85, 110);
});

const draw = whenReceived(screen.DRAW, 'Only the buttons that can be used now are drawn.', () => drawAll());

const drawAll = define('draw the screen', 'Add your own buttons here.', () => {
  useGold();
  write(headline, 0, 148, 180, 450);
  useWhite();
  when(isState(STATE.free), drawFriends, () =>
    when(and(not(isOpponentHere), not(isState(STATE.over))), () =>
      write(join('Lost touch with ', opponent, '. Hang on...'), 0, 115, 75, 440),
    ),
  );
  when(isState(STATE.inviting), () => button(RED, 'Cancel', 0, -122, ACTION.quit, ''));
  when(isState(STATE.invited), () => {
    button(GREEN, 'Accept', -80, 20, ACTION.accept, '');
    button(RED, 'No thanks', 80, 20, ACTION.quit, '');
  });
  when(or(isPlaying, isState(STATE.over)), drawPlayers);
  when(isPlaying, () => button(RED, 'Quit', -160, BOTTOM, ACTION.quit, ''));
  when(isState(STATE.over), () => {
    button(BLUE, 'Back', -160, BOTTOM, ACTION.quit, '');
    when(isOpponentHere, () => button(GREEN, 'Rematch', 0, BOTTOM, ACTION.invite, opponentId));
  });
});

const click = whenClicked('The Game sprite does the rest.', () =>
  when(differs(action, ''), () => {
    clicked.set(about);
    broadcastNamed([action, ACTION.invite]);
  }),
);

export const screenSprite: Sprite = {
  name: 'Screen',
  costumes: [
    ...LETTER_COSTUMES,
    ...Object.entries({ [BLUE]: '#4c6ef5', [GREEN]: '#22a35a', [RED]: '#d9485f' }).map(([name, colour]) =>
      slab(name, BUTTON.width, BUTTON.height, colour),
    ),
    ...MARKS,
  ],
  x: 0,
  y: 0,
  hidden: true,
  columns: [
    { heading: 'WHAT YOU SEE', scripts: [draw, drawAll, drawFriends, drawPlayers] },
    {
      heading: 'BUTTONS',
      scripts: [button, click, picture, whenCloned('The sprite itself stays hidden.', show)],
    },
    screen.column,
  ],
};
