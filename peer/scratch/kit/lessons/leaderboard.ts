import {
  differs,
  type Project,
  say,
  username,
  variable,
  when,
  whenClicked,
  whenFlagClicked,
} from '../language/index.ts';
import { backdrop, INK, slab } from '../projects/art.ts';
import { asking } from '../sprite/asking/part.ts';
import { ANSWERED, askAndWait, replyStatus, theirReplyList } from '../sprite/asking/public.ts';
import { copiedBlocks, joinAs } from '../sprite/public.ts';
import { cloudpostSprite } from '../sprite/sprite.ts';

const score = variable('score', 'shared');

export const askScorekeeper = [
  whenFlagClicked('Join the room that the bot is in.', () => joinAs(username)),
  whenClicked('The bot saves our score, and answers with the best ones.', () => {
    askAndWait('scorekeeper', 'score', score);
    when(differs(replyStatus, ANSWERED), () => say(replyStatus), theirReplyList.show);
  }),
];

/** What the bots in docs/bots.md talk to. */
export const leaderboard: Project = {
  backdrop: backdrop(''),
  sprites: [
    {
      name: 'Save',
      costumes: [slab('button', 96, 36, INK)],
      x: 0,
      y: 0,
      columns: [{ heading: 'THE LEADERBOARD', scripts: askScorekeeper }, copiedBlocks(joinAs, askAndWait)],
    },
    cloudpostSprite({ parts: [asking] }),
  ],
  monitors: [{ of: score, x: 8, y: 8 }],
};
