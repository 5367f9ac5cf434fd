import { type History, label } from '../history.ts';

/** An older state never follows a newer one, and in the end everyone has everyone's last. */
export function checkStates({ states, living, lastStateSet }: History): string[] {
  const faults: string[] = [];
  const newest = new Map<string, number>();
  for (const { by, from, serial } of states) {
    const pair = by.peer.id + from.id;
    if (serial < (newest.get(pair) ?? 0)) faults.push(`${label(by)} got an older state from ${from.name}`);
    newest.set(pair, serial);
  }
  for (const reader of living) {
    for (const writer of living) {
      if (reader === writer || newest.get(reader.peer.id + writer.peer.id) === lastStateSet.get(writer))
        continue;
      faults.push(`${label(reader)} lacks the last state of ${label(writer)}`);
    }
  }
  return faults;
}
