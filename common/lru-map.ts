/** A table that forgets whatever was set longest ago, once it is full. */
export class LruMap<Key, Value> extends Map<Key, Value> {
  readonly #limit: number;

  constructor(limit: number) {
    super();
    this.#limit = limit;
  }

  override set(key: Key, value: Value): this {
    this.delete(key);
    if (this.size === this.#limit) this.delete(this.keys().next().value as Key);
    return super.set(key, value);
  }
}
