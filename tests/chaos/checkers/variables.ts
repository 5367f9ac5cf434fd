import { textOf } from '../actors/sprite-variables.ts';
import { Variables } from '../actors/variables.ts';
import type { History } from '../history.ts';

const contentsOf = (shared) =>
  JSON.stringify(
    shared
      .names()
      .toSorted()
      .map((name) => [name, textOf(shared.get(name))]),
  );
const majorityOf = (ids: string[]) => Math.floor(ids.length / 2) + 1;

/** A room has split only if the two winners' lists were so unlike that their majorities need not meet. */
export function checkOneWinner(history: History): string[] {
  const { calls = [] } = history.actor(Variables) ?? {};
  const wins = calls.filter(({ name, outcome }) => name.startsWith('coin') && outcome?.result === true);
  return wins.flatMap((win, at) =>
    wins.slice(0, at).flatMap((other) => {
      const [ours, theirs] = [win.outcome.roomIds, other.outcome.roomIds];
      const wasSplit = new Set([...ours, ...theirs]).size >= majorityOf(ours) + majorityOf(theirs);
      return other.name !== win.name || wasSplit
        ? []
        : `${win.by.label} and ${other.by.label} both won ${win.name}`;
    }),
  );
}

/** A note is set only once, so nobody may see it again after seeing it go. */
export function checkDeletions(history: History): string[] {
  const gone = new Set<string>();
  return (history.actor(Variables)?.changes ?? []).flatMap(({ by, name, isSet }) => {
    if (!isSet && name.startsWith('note')) gone.add(by.id + name);
    return isSet && gone.has(by.id + name) ? `${name} came back for ${by.label}` : [];
  });
}

/** All are ready and hold the same. Every call of the living has resolved, and what they set is there. */
export function checkVariablesAgree(history: History): string[] {
  const { living = [], calls = [], copies } = history.actor(Variables) ?? {};
  const faults = living.flatMap(([by, shared]) => (shared.isReady ? [] : `${by.label} has no variables yet`));
  if (new Set(living.map(([, shared]) => contentsOf(shared))).size > 1) faults.push('the variables differ');
  const deleted = new Set(calls.flatMap(({ kind, name }) => (kind === 'delete' ? name : [])));
  for (const { by, kind, name, outcome } of calls) {
    if (by.endedAtMs !== undefined) continue;
    if (!outcome || outcome.error) faults.push(`the ${kind} of ${name} by ${by.label} did not resolve`);
    else if (!deleted.has(name) && copies.get(by).get(name) === undefined)
      faults.push(`${by.label} lost ${name}`);
  }
  return faults;
}
