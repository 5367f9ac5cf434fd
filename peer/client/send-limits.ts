import { type ErrorCode, notSent } from '../../protocol/errors.ts';
import type { Clock } from '../runtimes/runtime.ts';
import type { SendOptions } from './types.ts';

const ABORTED = 'The send was aborted.';

/** One listener to a signal, however many sends share it: Node warns of a leak past ten. */
const watchersBySignal = new WeakMap<AbortSignal, Set<() => void>>();

/** Throws if the options rule out sending at all. */
export function checkSendOptions({ signal, timeoutMs, onProgress }: SendOptions): void {
  if ((signal && !signal.addEventListener) || (onProgress && typeof onProgress !== 'function')) {
    throw notSent('bad-option', 'Give an AbortSignal as the signal, and a function as onProgress.');
  }
  if (signal?.aborted) throw notSent('aborted', ABORTED);
  if (timeoutMs !== undefined && !(timeoutMs >= 0)) {
    throw notSent('bad-option', 'timeoutMs must be a number of milliseconds. Leave it out for no limit.');
  }
}

/** Calls `cancel` when the signal fires or the time is up. Returns a function that stops watching. */
export function watchLimits(
  { signal, timeoutMs }: SendOptions,
  clock: Clock,
  cancel: (code: ErrorCode, text: string) => void,
): () => void {
  const onAbort = (): void => cancel('aborted', ABORTED);
  const onTimeout = (): void => cancel('timeout', `Not finished within ${timeoutMs} ms. Allow more time.`);
  const watchers = signal && watchersOf(signal).add(onAbort);
  const cancelTimer = Number.isFinite(timeoutMs) ? clock.after(timeoutMs as number, onTimeout) : undefined;
  return () => {
    watchers?.delete(onAbort);
    cancelTimer?.();
  };
}

function watchersOf(signal: AbortSignal): Set<() => void> {
  const known = watchersBySignal.get(signal);
  if (known) return known;
  const watchers = new Set<() => void>();
  watchersBySignal.set(signal, watchers);
  signal.addEventListener('abort', () => {
    for (const watcher of watchers) watcher();
  });
  return watchers;
}
