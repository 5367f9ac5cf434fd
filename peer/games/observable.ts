import { Listeners } from '../../common/emitter.ts';

/** The shape that React's `useSyncExternalStore` takes. Both functions work unbound. */
export interface Observable<Snapshot> {
  /** The same object until something changes. It is never changed in place. */
  readonly getSnapshot: () => Snapshot;
  /** Returns a function that removes the listener. */
  readonly subscribe: (listener: () => void) => () => void;
}

/** Builds its snapshot on demand, and again only after `changed`. */
export class View<Snapshot> implements Observable<Snapshot> {
  readonly #listeners = new Listeners();
  readonly #build: () => Snapshot;
  #snapshot: Snapshot | undefined;

  constructor(build: () => Snapshot) {
    this.#build = build;
  }

  readonly getSnapshot = (): Snapshot => {
    this.#snapshot ??= this.#build();
    return this.#snapshot;
  };

  readonly subscribe = this.#listeners.add;

  readonly changed = (): void => {
    this.#snapshot = undefined;
    this.#listeners.emit();
  };
}
