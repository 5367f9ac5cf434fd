import { above, and, define, differs, say, variable, when } from '../language/index.ts';
import { hint, users } from './public.ts';
import { isJoined } from './self.ts';
import { isPast, later, now, since } from './time.ts';

const ALONE_SECONDS = 5;
const WARNING_SECONDS = 10;
const NOBODY_HEARS =
  'Nobody seems to hear you. You may be alone, or have no cloud: it is off if you are signed out, offline or a New Scratcher.';

export const aloneSince = variable('alone since');
const hintUntil = variable('hint until');

export const giveHint = define(
  'hint (text) for (seconds) seconds',
  'To keep hints off the stage, hide this sprite. They will still be in "hint".',
  (text, duration) => {
    hintUntil.set(later(duration));
    when(differs(hint, text), () => {
      hint.set(text);
      say(text);
    });
  },
);

export const warn = (text: string): void => giveHint(text, WARNING_SECONDS);

export const updateHint = define(
  'update the hint',
  'A project cannot tell whether its cloud variables really work, except by hearing an answer.',
  () => {
    when(above(users.length, 0), () => aloneSince.set(now));
    when(isPast(hintUntil), () =>
      when(
        and(isJoined, above(since(aloneSince), ALONE_SECONDS)),
        () => giveHint(NOBODY_HEARS, 0),
        () => giveHint('', 0),
      ),
    );
  },
);
