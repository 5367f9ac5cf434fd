import type { LeaveReason, Progress } from '../../../protocol/events.ts';
import type { User } from '../../../protocol/user.ts';
import type { Peer, Recipient } from '../../client/types.ts';
import type { Phrase } from '../../games/phrases.ts';
import { phraseIn } from '../phrase-in.ts';
import { messageOf } from '../plain-text.ts';
import { remember } from '../ui/history.ts';
import { labelOf } from '../user-label.ts';

const MAX_ENTRIES = 200;

export interface Sent {
  readonly kind: 'sent';
  readonly phrase: Phrase;
  name: string;
  stage: Progress['stage'];
  tookMs?: number;
  failure?: string;
}

export type Entry =
  | Sent
  /** Without a phrase, it was something else, which is neither shown nor confirmed. */
  | { readonly kind: 'received'; readonly name: string; readonly phrase: Phrase | undefined }
  | {
      readonly kind: 'presence';
      readonly name: string;
      readonly change: 'joined' | 'back' | 'gone' | LeaveReason;
    };

/** What has been said, who has come and gone, and how far each of our messages has got. */
export class Conversation {
  readonly entries: Entry[] = [];
  unreadCount = 0;
  /** From then on nothing would be shown, so nothing is confirmed. */
  readonly close: () => void;
  readonly #peer: Peer;
  readonly #changed: () => void;

  constructor(peer: Peer, changed: () => void) {
    this.#peer = peer;
    this.#changed = changed;
    this.close = peer.receive(async ({ from, data }) => {
      const phrase = phraseIn(data);
      this.unreadCount++;
      this.#add({ kind: 'received', name: this.#label(from), phrase });
      if (!phrase) throw new Error('Only the fixed phrases are shown.');
    });
    const tell = (user: User, change: (Entry & { kind: 'presence' })['change']) =>
      this.#add({ kind: 'presence', name: this.#label(user), change });
    /** The line that said so, for each user who is away. */
    const absent = new Map<User, Entry>();
    peer.on('join', (user) => tell(user, absent.delete(user) ? 'back' : 'joined'));
    peer.on('replace', ({ user }) => absent.delete(user));
    peer.on('gone', (user) => {
      // It takes that line's place, or the two would push a failed send off a small screen.
      const at = this.entries.indexOf(absent.get(user) as Entry);
      if (at >= 0) this.entries.splice(at, 1);
      if (absent.delete(user)) tell(user, 'gone');
    });
    peer.on('leave', ({ user, reason }) => {
      tell(user, reason);
      if (peer.away.includes(user)) absent.set(user, this.entries.at(-1) as Entry);
    });
  }

  say(to: Recipient, phrase: Phrase): void {
    const { clock } = this.#peer;
    const startMs = clock.now();
    const entry: Sent = {
      kind: 'sent',
      phrase,
      name: typeof to === 'string' ? to : this.#label(to),
      stage: 'waiting',
    };
    const update = (change: Partial<Sent>) => {
      Object.assign(entry, change);
      this.#changed();
    };
    this.#add(entry);
    this.#peer
      .send(to, phrase, { onProgress: ({ stage, to }) => update({ stage, name: this.#label(to) }) })
      .then(
        () => update({ stage: 'confirmed', tookMs: clock.now() - startMs }),
        (error) => update({ failure: messageOf(error) }),
      );
  }

  #label(user: User): string {
    return labelOf(user, this.#peer.users);
  }

  #add(entry: Entry): void {
    remember(this.entries, entry, MAX_ENTRIES);
    this.#changed();
  }
}
