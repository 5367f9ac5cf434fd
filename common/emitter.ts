/** A fault in the application's own code must surface, but not half way through one of our steps. */
export function throwLater(error: unknown): void {
  queueMicrotask(() => {
    throw error;
  });
}

export function callSafely<Value>(listener: (value: Value) => void, value: Value): void {
  try {
    listener(value);
  } catch (error) {
    throwLater(error);
  }
}

/** The listeners to one event. */
export class Listeners<Event = void> {
  /** Replaced, never changed, so that listeners can come and go during an event. */
  #entries: { listener: (event: Event) => void }[] = [];

  get count(): number {
    return this.#entries.length;
  }

  /** Returns the listener's remover. It works unbound. */
  readonly add = (listener: (event: Event) => void): (() => void) => {
    const entry = { listener };
    this.#entries = [...this.#entries, entry];
    return () => {
      this.#entries = this.#entries.filter((other) => other !== entry);
    };
  };

  emit(event: Event): void {
    for (const { listener } of this.#entries) callSafely(listener, event);
  }
}

/** Listeners by the name of their event. */
export class Emitter<Events> {
  readonly #byName: { [Name in keyof Events]?: Listeners<Events[Name]> } = Object.create(null);

  on<Name extends keyof Events>(name: Name, listener: (event: Events[Name]) => void): () => void {
    this.#byName[name] ??= new Listeners();
    return this.#byName[name].add(listener);
  }

  has(name: keyof Events): boolean {
    return (this.#byName[name]?.count ?? 0) > 0;
  }

  emit<Name extends keyof Events>(name: Name, event: Events[Name]): void {
    this.#byName[name]?.emit(event);
  }
}
