import type { Channel } from '../channel/channel.ts';
import type { Context, Part, PartClass } from '../part.ts';
import type { Payload } from '../payload.ts';
import type { Member } from '../roster/contact.ts';
import type { PieceWriter } from './piece-writer.ts';

export type PieceWriterClass = PartClass<PieceWriter>;

/** Stands in for the writer of pieces, whose code a page fetches only when it first sends to several. */
export class Sharing implements Part {
  readonly writes = undefined;
  readonly #context: Context;
  #writer: PieceWriter | 'unasked' | 'coming' | 'missing' = 'unasked';
  #waiting: [Channel, Payload][] = [];

  constructor(context: Context) {
    this.#context = context;
  }

  /** Without the writer, each recipient is sent a copy. */
  get isPossible(): boolean {
    return this.#writer !== 'missing';
  }

  /** For each channel that is given a message for several. */
  add(channel: Channel, payload: Payload): void {
    if (!channel.member.capabilities.readsPieces) return;
    if (this.#writer === 'unasked') {
      this.#writer = 'coming';
      this.#context.emit({ type: 'needs-piece-writer' });
    }
    if (this.#writer === 'coming') this.#waiting.push([channel, payload]);
    else if (this.#writer !== 'missing') this.#writer.add(channel, payload);
  }

  handleWriter(Writer: PieceWriterClass | undefined): void {
    this.#writer = Writer ? this.#context.part(Writer) : 'missing';
    for (const [channel, payload] of this.#waiting.splice(0)) {
      channel.outbox.hasChanged = true;
      this.add(channel, payload);
    }
  }

  handleRemoval(member: Member): void {
    this.#waiting = this.#waiting.filter(([channel]) => channel.member !== member);
  }
}
