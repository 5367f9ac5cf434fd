import { PHRASES, WAZZUP, WAZZUP_ANSWER } from '../../../games/phrases.ts';
import {
  above,
  and,
  answer,
  ask,
  below,
  broadcast,
  define,
  differs,
  equals,
  forever,
  join,
  length,
  list,
  type Project,
  repeat,
  startSound,
  stopIf,
  until,
  username,
  variable,
  wait,
  when,
  whenFlagClicked,
  whenReceived,
} from '../language/index.ts';
import {
  copiedBlocks,
  DELIVERED,
  joinAs,
  message,
  myName,
  NEW_MESSAGE,
  send,
  sender,
  senderId,
  sendNumber,
  sendStatus,
  USERS_CHANGED,
  userIds,
  users,
  WAITING,
} from '../sprite/public.ts';
import { cloudpostSprite } from '../sprite/sprite.ts';
import { SHORTEST_NAME } from '../sprite/text.ts';
import { backdrop, COG, words } from './art.ts';
import { SOUNDS } from './sounds.ts';

const NEWS_LINES = 7;
const WATCH = 'watch our greetings';
const QUESTION = `Who gets a "${WAZZUP}"? Type their name.`;

const news = list('news', 'shared');
const phrases = list('phrases', 'sprite', PHRASES);
const phrase = variable('phrase');
const greetings = list('greetings on their way');
const greeted = list('who they are for');
const row = variable('row');
const lastGreeting = variable('your greeting', 'shared', '');
const friend = variable('friend', 'sprite', '');
const friendId = variable('friend id', 'sprite', '');

const addNews = define('add (line) to the news', 'The newest line goes on top.', (line) => {
  news.insert(1, line);
  news.delete(NEWS_LINES + 1);
});

const pickFriend = define(
  'pick a friend from (typed)',
  'A number picks that line of "users", which helps when two have the same name.',
  (typed) => {
    friend.set(typed);
    friendId.set(typed);
    when(and(below(length(typed), SHORTEST_NAME), differs(users.item(typed), '')), () => {
      friend.set(users.item(typed));
      friendId.set(userIds.item(typed));
    });
  },
);

const askAndSend = whenFlagClicked(
  'Join, and keep asking who to greet. We never wait for a greeting to arrive.',
  () => {
    for (const one of [news, greetings, greeted]) one.clear();
    users.hide();
    lastGreeting.hide();
    joinAs(username);
    forever(() => {
      ask(QUESTION);
      pickFriend(answer);
      send(WAZZUP, friendId);
      greetings.add(sendNumber);
      greeted.add(friend);
      lastGreeting.set(join('on its way to ', friend));
      lastGreeting.show();
      broadcast(WATCH);
    });
  },
);

const checkGreetings = define(
  'check our greetings',
  'A greeting goes in the news only once it has arrived.',
  () => {
    const status = sendStatus.item(greetings.item(row));
    row.set(1);
    repeat(greetings.length, () =>
      when(
        equals(status, WAITING),
        () => row.change(1),
        () => {
          when(
            equals(status, DELIVERED),
            () => {
              addNews(join(`${WAZZUP} to `, greeted.item(row)));
              lastGreeting.set(join('delivered to ', greeted.item(row)));
            },
            () => lastGreeting.set(status),
          );
          greetings.delete(row);
          greeted.delete(row);
        },
      ),
    );
  },
);

const watch = whenReceived(WATCH, '"wait 0 seconds" waits for the next frame.', () =>
  until(equals(greetings.length, 0), () => {
    checkGreetings();
    wait(0);
  }),
);

const showWhoIsHere = whenReceived(USERS_CHANGED, 'An empty list would only be in the way of the hint.', () =>
  when(above(users.length, 0), users.show, users.hide),
);

const receive = whenReceived(
  NEW_MESSAGE,
  `Scratch does not allow chat, so we only show our ready-made phrases. The answer to "${WAZZUP}" is different, or we would never stop answering each other.`,
  () => {
    phrase.set(phrases.indexOf(message));
    stopIf(equals(phrase, 0));
    checkGreetings();
    startSound(SOUNDS.pop.name);
    addNews(join(sender, ': ', phrases.item(phrase)));
    when(equals(message, WAZZUP), () => send(WAZZUP_ANSWER, senderId));
  },
);

export const wazzup: Project = {
  backdrop: backdrop(words(WAZZUP, 370, 28, 24)),
  sprites: [
    {
      name: 'Wazzup',
      costumes: [COG],
      sounds: [SOUNDS.pop],
      x: 0,
      y: 0,
      hidden: true,
      columns: [
        {
          heading: 'WAZZUP!\nOpen this project in two tabs to try it.',
          scripts: [askAndSend, receive, showWhoIsHere, pickFriend],
        },
        { heading: 'THE NEWS', scripts: [watch, checkGreetings, addNews] },
        copiedBlocks(joinAs, send),
      ],
    },
    // The question would cover it in its usual corner.
    { ...cloudpostSprite({ parts: [] }), x: 195, y: -10 },
  ],
  monitors: [
    { of: myName, x: 8, y: 8 },
    { of: users, x: 230, y: 40, width: 242, height: 180 },
    { of: news, x: 8, y: 40, width: 214, height: 180 },
    { of: lastGreeting, x: 8, y: 226, visible: false },
  ],
};
