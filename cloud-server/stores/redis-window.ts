const MIB = 1024 * 1024;
/** Under the 32 MiB at which Redis, by default, cuts off a listener, and with it every client of this server. */
const MAX_BYTES = 28 * MIB;
/** Enough for a full room at once. Past it, the rest is kept for those who write little. */
const CROWDED_BYTES = 16 * MIB;
const HEAVY_BYTES = 64 * 1024;

/** Bounds the writes on their way through Redis, so that a flood costs only the flooder its connection. */
export class WriteWindow {
  #totalBytes = 0;
  #bytesByWriter = new Map<number, number>();

  admit(writerId: number, bytes: number): boolean {
    const isHeavy = (this.#bytesByWriter.get(writerId) ?? 0) > HEAVY_BYTES;
    if (this.#totalBytes + bytes > (isHeavy ? CROWDED_BYTES : MAX_BYTES)) return false;
    this.#add(writerId, bytes);
    return true;
  }

  release(writerId: number, bytes: number): void {
    this.#add(writerId, -bytes);
  }

  #add(writerId: number, bytes: number): void {
    this.#totalBytes += bytes;
    const own = (this.#bytesByWriter.get(writerId) ?? 0) + bytes;
    if (own > 0) this.#bytesByWriter.set(writerId, own);
    else this.#bytesByWriter.delete(writerId);
  }
}
