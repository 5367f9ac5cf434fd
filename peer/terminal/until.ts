import type { Observable } from '../games/index.ts';

/** Resolves with the first snapshot, from now on, that passes the test. */
export function until<Snapshot>(
  game: Observable<Snapshot>,
  test: (snapshot: Snapshot) => unknown,
): Promise<Snapshot> {
  return new Promise((resolve) => {
    const check = () => {
      if (!test(game.getSnapshot())) return;
      unsubscribe();
      resolve(game.getSnapshot());
    };
    const unsubscribe = game.subscribe(check);
    check();
  });
}
