import type { FrameBuilder } from '../frame-builder.ts';
import type { Part } from '../part.ts';
import { Repeats } from '../repeats.ts';
import type { Channel } from './channel.ts';

/** Writes the acknowledgements that we owe, in order of waiting, and repeats them in spare room. */
export class Acknowledgements implements Part {
  readonly writes = 'ack';
  readonly #owed = new Set<Channel>();
  readonly #recent = new Repeats<Channel>();

  owe(channel: Channel): void {
    this.#owed.add(channel);
  }

  repeat(channel: Channel): void {
    this.#recent.add(channel);
  }

  forget(channel: Channel): void {
    this.#owed.delete(channel);
    this.#recent.delete(channel);
  }

  writeAtMs(): number {
    return this.#owed.size > 0 ? -Infinity : Infinity;
  }

  fill(frame: FrameBuilder): void {
    for (const channel of this.#owed) {
      if (!channel.acknowledge(frame)) continue;
      this.#owed.delete(channel);
      this.#recent.add(channel);
    }
  }

  fillSpareRoom(frame: FrameBuilder): void {
    const said = new Set(frame.records.map((record) => record.type === 'ack' && record.to));
    for (const channel of this.#recent.take())
      if (!said.has(channel.member.alias)) channel.acknowledge(frame);
  }
}
