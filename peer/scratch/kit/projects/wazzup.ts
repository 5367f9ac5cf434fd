import { PHRASES, WAZZUP, WAZZUP_ANSWER } from '../../../../protocol/phrases.ts';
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
  userIds,
  users,
  WAITING,
} from '../sprite/public.ts';
import { cloudpostSprite } from '../sprite/sprite.ts';
import { SHORTEST_NAME } from '../sprite/text.ts';
import { backdrop, button, INK, words } from './art.ts';

const NEWS_LINES = 8;

const news = list('news', 'shared');
const phrases = list('phrases', 'sprite', PHRASES);
const phrase = variable('phrase');
const myWazzup = variable('my wazzup');
const friend = variable('friend', 'sprite', '');

const addNews = define('add (line) to the news', 'The newest line goes on top.', (line) => {
  news.insert(1, line);
  news.delete(NEWS_LINES + 1);
});

const askAndSend = whenFlagClicked(
  'Join, and keep asking who to greet. A number picks that line of "users", which helps when two have the same name.',
  () => {
    news.clear();
    joinAs(username);
    forever(() => {
      ask(`Who gets a "${WAZZUP}"? Type their name.`);
      when(differs(answer, ''), () => {
        when(
          and(below(length(answer), SHORTEST_NAME), above(length(users.item(answer)), 0)),
          () => {
            friend.set(users.item(answer));
            send(WAZZUP, userIds.item(answer));
          },
          () => {
            friend.set(answer);
            send(WAZZUP, answer);
          },
        );
        myWazzup.set(sendNumber);
        until(differs(sendStatus.item(myWazzup), WAITING), () => wait(0));
        when(
          equals(sendStatus.item(myWazzup), DELIVERED),
          () => addNews(join('You to ', friend, `: ${WAZZUP}`)),
          () => addNews(sendStatus.item(myWazzup)),
        );
      });
    });
  },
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
          scripts: [askAndSend, receive, addNews],
        },
        copiedBlocks(joinAs, send),
      ],
    },
    cloudpostSprite,
  ],
  monitors: [
    { of: myName, x: 8, y: 8 },
    { of: users, x: 8, y: 40, width: 130, height: 220 },
    { of: news, x: 146, y: 40, width: 326, height: 140 },
  ],
};
