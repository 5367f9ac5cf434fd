import type { ClientSocket } from './client-socket.ts';
import { frameHeader } from './frames.ts';

const MAX_HEADER_BYTES = 10;

/** Builds frame after frame in the same memory, which stays in the CPU's cache and leaves no garbage. */
export class FrameBuilder {
  #memory = Buffer.alloc(0);

  /** Space for a payload, which is good until the next call. */
  start(payloadBytes: number): Buffer {
    const end = MAX_HEADER_BYTES + payloadBytes;
    if (this.#memory.length < end) this.#memory = Buffer.allocUnsafeSlow(end);
    return this.#memory.subarray(MAX_HEADER_BYTES, end);
  }

  finish(payloadBytes: number): Buffer {
    const header = frameHeader(payloadBytes);
    const frame = this.#memory.subarray(MAX_HEADER_BYTES - header.length, MAX_HEADER_BYTES + payloadBytes);
    for (let index = 0; index < header.length; index++) frame[index] = header.charCodeAt(index);
    return frame;
  }

  /** A socket that cannot send a frame at once holds on to it, so its memory must not be used again. */
  send(frame: Buffer, socket: ClientSocket): void {
    if (socket.stream.writableLength > 0) {
      socket.writeFrame(frame.toString('latin1'));
      return;
    }
    socket.writeFrame(frame);
    if (socket.stream.writableLength > 0) this.#memory = Buffer.alloc(0);
  }
}
