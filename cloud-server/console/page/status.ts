import type { Report } from '../report.ts';
import { withdrawQuestion } from './confirm.ts';
import { byId, setText } from './dom.ts';
import type { Loss } from './feed.ts';
import { clockTime } from './words.ts';

const COMPLAINT_MS = 8000;
const ADVICE: Record<Loss, string> = {
  'no-token': 'The console needs its token. Open the whole link that "cloudpost serve" printed.',
  silent: 'The server is not answering. Check your network. This page keeps trying.',
  closed:
    'The server has stopped or cannot be reached, or this link is not its own. Each start of "cloudpost serve" prints a new link.',
};

const controls = byId<HTMLFieldSetElement>('console');
let heardAtMs: number | undefined;
let focusWhenLost: HTMLElement | null = null;
let complaint = { afterCommand: 0, atMs: 0 };

function show(state: 'Live' | 'Paused' | 'Offline', notice = ''): void {
  setText(byId('status'), state);
  document.body.dataset.state = state;
  controls.disabled = state === 'Offline';
  byId('pause').ariaDisabled = `${controls.disabled}`;
  setText(byId('notice'), notice);
}

/** A complaint is about one command, and soon stops being news. */
function freshComplaint({ complaint: text, commandsRead, nowMs }: Report): string | undefined {
  if (text === undefined) complaint = { afterCommand: 0, atMs: 0 };
  else if (complaint.afterCommand !== commandsRead) complaint = { afterCommand: commandsRead, atMs: nowMs };
  return nowMs - complaint.atMs < COMPLAINT_MS ? text : undefined;
}

export function showLive(report: Report, isPaused: boolean): void {
  heardAtMs = Date.now();
  controls.hidden = byId('tabs').hidden = byId('pause').hidden = false;
  show(isPaused ? 'Paused' : 'Live', [report.storeTrouble, freshComplaint(report)].join(' ').trim());
  if (document.activeElement === document.body) focusWhenLost?.focus({ preventScroll: true });
  focusWhenLost = null;
}

/** Turns every control off, and says how old the values are. */
export function showLost(loss: Loss): void {
  withdrawQuestion();
  focusWhenLost ??= controls.querySelector(':focus');
  const age = heardAtMs === undefined ? '' : ` Nothing here has been updated since ${clockTime(heardAtMs)}.`;
  show('Offline', ADVICE[loss] + age);
}
