import { States } from '../actors/states.ts';
import type { History } from '../history.ts';

/** An older state never follows a newer one. */
export function checkStateOrder(history: History): string[] {
  const newest = new Map<string, number>();
  return (history.actor(States)?.seen ?? []).flatMap(({ by, fromId, serial }) => {
    const isOlder = serial < (newest.get(by.id + fromId) ?? 0);
    newest.set(by.id + fromId, serial);
    return isOlder ? [`${by.label} got an older state from ${history.find(fromId)?.label}`] : [];
  });
}

/** In the end everyone has everyone's last. */
export function checkLastStates(history: History): string[] {
  const { seen = [], lastSet } = history.actor(States) ?? {};
  const newest = new Map(seen.map(({ by, fromId, serial }) => [by.id + fromId, serial]));
  const peers = history.livingPeers;
  return peers.flatMap((reader) =>
    peers
      .filter((writer) => writer !== reader && newest.get(reader.id + writer.id) !== lastSet?.get(writer))
      .map((writer) => `${reader.label} lacks the last state of ${writer.label}`),
  );
}
