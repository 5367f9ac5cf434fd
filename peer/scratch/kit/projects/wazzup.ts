import { PHRASES, WAZZUP, WAZZUP_ANSWER } from '../../../games/phrases.ts';
import {
  above,
  and,
  answer,
  ask,
  below,
  define,
  differs,
  equals,
  forever,
  join,
  length,
  list,
  type Project,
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
import { backdrop, button, INK, words } from './art.ts';

const NEWS_LINES = 7;
const QUESTION = `Who gets a "${WAZZUP}"? Type their name.`;

const news = list('news', 'shared');
const phrases = list('phrases', 'sprite', PHRASES);
const phrase = variable('phrase');
const myWazzup = variable('my wazzup');
const friend = variable('friend', 'sprite', '');
const friendId = variable('friend id', 'sprite', '');
const question = variable('question', 'sprite', '');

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

const askAndSend = whenFlagClicked('Join, and keep asking who to greet.', () => {
  const status = sendStatus.item(myWazzup);
  news.clear();
  users.hide();
  question.set(QUESTION);
  joinAs(username);
  forever(() => {
    ask(question);
    pickFriend(answer);
    send(WAZZUP, friendId);
    myWazzup.set(sendNumber);
    addNews(join(`${WAZZUP} to `, friend));
    until(differs(status, WAITING), () => wait(0));
    when(
      equals(status, DELIVERED),
      () => question.set(join('Delivered! ', QUESTION)),
      () => question.set(join('Oops, ', status, '. Try again.')),
    );
  });
});

const showWhoIsHere = whenReceived(USERS_CHANGED, 'An empty list would only be in the way of the hint.', () =>
  when(above(users.length, 0), users.show, users.hide),
);

const receive = whenReceived(
  NEW_MESSAGE,
  `Scratch does not allow chat, so we only show our ready-made phrases. The answer to "${WAZZUP}" is different, or we would never stop answering each other.`,
  () => {
    phrase.set(phrases.indexOf(message));
    stopIf(equals(phrase, 0));
    addNews(join(sender, ': ', phrases.item(phrase)));
    when(equals(message, WAZZUP), () => send(WAZZUP_ANSWER, senderId));
  },
);

export const wazzup: Project = {
  backdrop: backdrop(words(WAZZUP, 370, 28, 24)),
  sprites: [
    {
      name: 'Wazzup',
      costumes: [button(WAZZUP, INK)],
      x: 0,
      y: 0,
      hidden: true,
      columns: [
        {
          heading: 'WAZZUP!\nOpen this project in two tabs to try it.',
          scripts: [askAndSend, receive, showWhoIsHere, pickFriend, addNews],
        },
        copiedBlocks(joinAs, send),
      ],
    },
    cloudpostSprite({ parts: [] }),
  ],
  monitors: [
    { of: myName, x: 8, y: 8 },
    { of: users, x: 230, y: 40, width: 242, height: 214 },
    { of: news, x: 8, y: 40, width: 214, height: 214 },
  ],
};
