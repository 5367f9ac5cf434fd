import { print } from '../../../common/standard-output.ts';
import type { User } from '../../../protocol/user.ts';
import type { Peer } from '../../client/types.ts';
import { jsonLine } from '../plain-text.ts';

interface Presence {
  type: 'join' | 'away';
  user: User;
}

/** Prints the lines of output, and keeps the reader's idea of who is here up to date. */
export class Reporter {
  readonly #peer: Peer;
  readonly #onFailure: (error: unknown) => void;
  /** By id, the last that the reader was told of each user. */
  #told = new Map<string, Presence>();
  /** The peer replaces its lists whenever they change. */
  #toldLists: unknown[] = [];
  #unwritten = 0;
  #last: Promise<unknown> = Promise.resolve();

  constructor(peer: Peer, onFailure: (error: unknown) => void) {
    this.#peer = peer;
    this.#onFailure = onFailure;
    for (const event of ['join', 'leave', 'gone'] as const) peer.on(event, () => this.#reportUsersIfIdle());
  }

  /** Resolves once the system has the whole line. A user is reported before anything from them. */
  report(fields: object): Promise<void> {
    this.#reportUsers();
    return this.#print(fields);
  }

  async flush(): Promise<void> {
    while (this.#unwritten > 0) await this.#last;
  }

  /** A slow reader is later told only what has changed, so comings and goings do not pile up. */
  #reportUsersIfIdle(): void {
    if (!process.stdout.writableNeedDrain) this.#reportUsers();
  }

  #reportUsers(): void {
    const { users, away } = this.#peer;
    if (users === this.#toldLists[0] && away === this.#toldLists[1]) return;
    this.#toldLists = [users, away];
    const before = this.#told;
    this.#told = new Map();
    for (const user of away) this.#told.set(user.id, { type: 'away', user });
    for (const user of users) this.#told.set(user.id, { type: 'join', user });
    for (const [id, { user }] of before) if (!this.#told.has(id)) void this.#print({ type: 'gone', user });
    for (const [id, line] of this.#told) if (before.get(id)?.type !== line.type) void this.#print(line);
  }

  #print(fields: object): Promise<void> {
    this.#unwritten++;
    const printed = print(jsonLine(fields));
    this.#last = printed.catch(this.#onFailure).then(() => {
      this.#unwritten--;
      this.#reportUsersIfIdle();
    });
    return printed;
  }
}
