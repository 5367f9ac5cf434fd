import {
  above,
  and,
  below,
  define,
  differs,
  equals,
  isTurboWarp,
  not,
  or,
  plus,
  type Reporter,
  say,
  stopIf,
  username,
  variable,
  when,
  whenClicked,
} from '../language/index.ts';
import { LONG_AGO, NEVER } from './limits.ts';
import { awayUsers, hint, users } from './public.ts';
import { isJoined } from './self.ts';
import { isPast, later, now, since } from './time.ts';

const ALONE_SECONDS = 5;
const WARNING_SECONDS = 10;
const NUDGE_SECONDS = 5;
/** What the lanes hold this soon after joining may be old. */
const SNAPSHOT_SECONDS = 3;
/** Longer than anyone stays silent who is alone, or has only a few users. */
const HEARD_SECONDS = 15;

const NOBODY_HEARS = 'Nobody seems to hear you. ';
const NUDGE = 'Alone? Click me.';
const NOT_CLOUD = 'the ☁ lanes are not all cloud variables';
/** Setting one to the value that it has takes up Scratch's turns too, and blocks cannot see that. */
const SET_NONSTOP = 'a script sets a cloud variable in every frame';

/** When a lane last changed by itself. */
export const cloudHeardAt = variable('cloud heard at');
const aloneSince = variable('alone since');
const hasHadCompany = variable('has had company', 'sprite', 'no');
const hintUntil = variable('hint until');
const bubbleUntil = variable('bubble until', 'sprite', NEVER);

export const sayForAWhile = define(
  'show (text) for (seconds) seconds',
  'The bubble never stays for long, so that it does not cover your game.',
  (text, duration) => {
    say(text);
    bubbleUntil.set(later(duration));
  },
);

export const giveHint = define(
  'hint (text) for (seconds) seconds',
  'For a mistake in how a block was used. The sprite says it, and it is in "hint" too.',
  (text, duration) => {
    when(differs(hint, text), () => sayForAWhile(text, duration));
    hint.set(text);
    hintUntil.set(later(duration));
  },
);

export const warn = (text: string): void => giveHint(text, WARNING_SECONDS);

export function clearHint(): void {
  hint.set('');
  hintUntil.set(LONG_AGO);
  say('');
}

export function startListening(): void {
  aloneSince.set(now);
  hasHadCompany.set('no');
}

export const showHint = whenClicked('Click the envelope to read the whole hint.', () =>
  when(differs(hint, ''), () => sayForAWhile(hint, WARNING_SECONDS)),
);

export const explainSilence = define(
  'explain why nobody is here',
  'Blocks cannot ask whether the cloud is on, so we name only the causes that fit what we have seen. "is TurboWarp?" is true in TurboWarp and in packaged games, which have no New Scratchers, and is harmless in Scratch.',
  () => {
    const explain = (cause: string): void => hint.set(NOBODY_HEARS + cause);
    const explainIf = (fits: Reporter, onScratch: string, elsewhere = onScratch): void =>
      stopIf(fits, () =>
        elsewhere === onScratch
          ? explain(onScratch)
          : when(
              isTurboWarp,
              () => explain(elsewhere),
              () => explain(onScratch),
            ),
      );
    const LOST = 'Their connection or yours has dropped';
    explainIf(
      above(awayUsers.length, 0),
      `${LOST}, or "See inside" has turned the cloud off until you reload.`,
      `${LOST}. I keep trying.`,
    );
    explainIf(
      and(above(cloudHeardAt, plus(aloneSince, SNAPSHOT_SECONDS)), below(since(cloudHeardAt), HEARD_SECONDS)),
      `Others are here, but your changes do not reach them. You may be a New Scratcher, or ${SET_NONSTOP}, or ${NOT_CLOUD}.`,
      `Others are here, but your changes do not reach them. Perhaps ${NOT_CLOUD}.`,
    );
    explainIf(equals(hasHadCompany, 'yes'), 'The others have gone, or your connection has.');
    explainIf(
      isTurboWarp,
      `You may be the first one here. If not, the server is out of reach, or ${NOT_CLOUD}.`,
    );
    explainIf(equals(username, ''), 'Scratch has no cloud while you are signed out or offline.');
    explain(
      `You may be alone. The cloud is also off after "See inside", with Video Sensing, for a New Scratcher, and if ${NOT_CLOUD}.`,
    );
  },
);

export const updateHint = define(
  'update the hint',
  'A project cannot tell whether its cloud variables really work, except by hearing an answer.',
  () => {
    when(isPast(bubbleUntil), () => sayForAWhile('', NEVER));
    when(above(users.length, 0), () => {
      aloneSince.set(now);
      hasHadCompany.set('yes');
    });
    stopIf(not(isPast(hintUntil)));
    stopIf(or(not(isJoined), below(since(aloneSince), ALONE_SECONDS)), () =>
      when(differs(hint, ''), clearHint),
    );
    when(and(equals(hint, ''), equals(hasHadCompany, 'no')), () => sayForAWhile(NUDGE, NUDGE_SECONDS));
    explainSilence();
  },
);
