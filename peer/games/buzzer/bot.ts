import { type Bot, diceFor, pickOne, runBot } from '../bot.ts';
import { ANSWERS } from './clues.ts';
import type { BuzzerBotOptions, BuzzerGame } from './types.ts';

/** Long enough for a person to follow what it does. */
const THINK_MS = 1200;

/** Plays our seat: picks, presses and answers. It leaves starting another game to people. */
export function buzzerBot(
  game: BuzzerGame,
  { reactionMs = 1500, accuracy = 0.7, random: givenRandom }: BuzzerBotOptions = {},
): Bot {
  return runBot(game, ({ phase, me, active, board, clue, wrongChoices, pressed, deadlineMs }) => {
    if (!me) return undefined;
    const key = `${phase} ${deadlineMs}`;
    const nowMs = game.clock.now();
    const random = givenRandom ?? diceFor(me.user, nowMs);
    if (phase === 'open' && !pressed && !me.lockedOut) {
      return { key, atMs: nowMs + reactionMs * (0.5 + random()), act: () => game.press() };
    }
    if (active !== me) return undefined;
    if (!clue) {
      const left = board.flatMap(({ clues }) => clues).filter(({ played }) => !played);
      return { key, atMs: nowMs + THINK_MS, act: () => game.pick(pickOne(left, random)?.id ?? 0) };
    }
    const right = ANSWERS[clue.id] ?? 0;
    const wrong = [...clue.choices.keys()].filter(
      (choice) => choice !== right && !wrongChoices.includes(choice),
    );
    const act = () => game.answer(random() < accuracy ? right : (pickOne(wrong, random) ?? right));
    return { key, atMs: nowMs + THINK_MS, act };
  });
}
