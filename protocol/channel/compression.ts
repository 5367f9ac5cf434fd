import type { Precompressed } from '../codec/compressors.ts';
import type { Context, Part } from '../part.ts';
import type { Payload } from '../payload.ts';

/** Slow compression happens outside the core. It is asked for once for a payload, however many it goes to. */
export class Compression implements Part {
  readonly writes = undefined;
  readonly #context: Context;
  readonly #results = new WeakMap<Payload, Precompressed | undefined>();

  constructor(context: Context) {
    this.#context = context;
  }

  resultFor(payload: Payload): Precompressed | undefined {
    return this.#results.get(payload);
  }

  request(payload: Payload): void {
    if (this.#results.has(payload)) return;
    this.#results.set(payload, undefined);
    this.#context.emit({ type: 'compress', payload });
  }

  handleResult(payload: Payload, result: Precompressed): void {
    this.#results.set(payload, result);
  }
}
