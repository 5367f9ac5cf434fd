/** A message compressed on its own, ahead of time. */
export interface Precompressed {
  deflate?: Uint8Array;
  brotli?: Uint8Array;
  /** Brotli of the message in columns. */
  columns?: Uint8Array;
}

/** The compression libraries, handed in so that the core runs anywhere. Decoders throw past `maxBytes`. */
export interface Compressors {
  /** Raw deflate, for small inputs only. */
  deflate(bytes: Uint8Array, dictionary: Uint8Array): Uint8Array;
  inflate(bytes: Uint8Array, dictionary: Uint8Array, maxBytes: number): Uint8Array;
  /** Absent where there is no brotli. */
  unbrotli?(bytes: Uint8Array, maxBytes: number, isInColumns: boolean): Uint8Array;
  /**
   * Compresses without holding up the event loop. `thorough` is for links so slow that any saving is
   * worth the time. The core never calls this: it emits `compress`, and is given the result.
   */
  precompress(bytes: Uint8Array, thorough: boolean, done: (result: Precompressed) => void): void;
}
