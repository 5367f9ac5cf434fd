import type { LeaveReason } from '../../../protocol/events.ts';
import type { Context, Part } from '../../../protocol/part.ts';
import type { Member } from '../../../protocol/roster/contact.ts';

/** Tells of each goodbye, by the user's id. A peer's own events do not say why a user who was away has gone. */
export class Goodbyes implements Part {
  readonly #context: Context;

  constructor(context: Context) {
    this.#context = context;
  }

  handleRemoval({ user }: Member, reason: LeaveReason): void {
    if (reason === 'left') this.#context.emit({ type: 'news', part: this, news: user.id });
  }
}
