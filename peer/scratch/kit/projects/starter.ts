import type { Phrase } from '../../../games/phrases.ts';
import {
  broadcast,
  equals,
  join,
  type Project,
  say,
  startSound,
  username,
  variable,
  wait,
  when,
  whenClicked,
  whenFlagClicked,
  whenReceived,
} from '../language/index.ts';
import { sendToEveryone } from '../sprite/everyone/public.ts';
import {
  copiedBlocks,
  joinAs,
  message,
  myName,
  NEW_MESSAGE,
  sender,
  sendStatus,
  users,
} from '../sprite/public.ts';
import { cloudpostSprite, gameBlocks } from '../sprite/sprite.ts';
import { backdrop, INK, words } from './art.ts';
import { SOUNDS } from './sounds.ts';

const GREETING: Phrase = 'Hello!';

const SHOW_GREETING = 'show the hello';

const greeter = variable('greeter', 'sprite', '');

const FACE = `<circle cx="45" cy="45" r="43" fill="#ffbf00"/><circle cx="31" cy="36" r="5" fill="${INK}"/><circle cx="59" cy="36" r="5" fill="${INK}"/><path d="M26 56q19 20 38 0" fill="none" stroke="${INK}" stroke-width="5" stroke-linecap="round"/>`;

const example = [
  whenFlagClicked('Join the room. Everyone who has this project open is in the same one.', () => {
    joinAs(username);
  }),
  whenClicked('Say hello to all the other users.', () => sendToEveryone(GREETING)),
  whenReceived(NEW_MESSAGE, 'Only show messages that you expect, because anyone could send anything.', () =>
    when(equals(message, GREETING), () => {
      greeter.set(sender);
      broadcast(SHOW_GREETING);
    }),
  ),
  whenReceived(
    SHOW_GREETING,
    `The next message waits for "${NEW_MESSAGE}" to finish, so slow things go here.`,
    () => {
      startSound(SOUNDS.pop.name);
      say(join(greeter, ` says ${GREETING}`));
      wait(2);
      say('');
    },
  ),
];

export const starter: Project = {
  backdrop: backdrop(words('Click the face to say hello', 190, 30, 18)),
  sprites: [
    {
      name: 'My game',
      costumes: [{ name: 'face', width: 90, height: 90, drawing: FACE }],
      sounds: [SOUNDS.pop],
      x: 0,
      y: 25,
      columns: [
        { heading: 'YOUR GAME GOES HERE\nThe cloudpost sprite does the hard work.', scripts: example },
        copiedBlocks(...gameBlocks()),
      ],
    },
    // Above "send status", which would hide its bubble.
    { ...cloudpostSprite(), y: -20 },
  ],
  monitors: [
    { of: myName, x: 8, y: 8 },
    { of: users, x: 8, y: 40, width: 160, height: 170 },
    { of: sendStatus, x: 8, y: 220, width: 400, height: 130 },
  ],
};
