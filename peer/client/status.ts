import type { Clock } from '../runtimes/runtime.ts';
import type { Status } from './types.ts';

const UNREADABLE_NOTICE =
  'The room holds traffic that we cannot read: others there use a different secret, or one side uses none.';
/** Even a peer that is alone writes three times in this long. */
const NOTICE_MS = 35_000;

/** The peer's status. A notice stands while it is online, for as long as its cause lasts. */
export class StatusKeeper {
  current: Status = Object.freeze({ state: 'idle' });
  readonly #clock: Clock;
  readonly #onChange: (status: Status) => void;
  #cancelExpiry: (() => void) | undefined;

  constructor(clock: Clock, onChange: (status: Status) => void) {
    this.#clock = clock;
    this.#onChange = onChange;
  }

  set(status: Omit<Status, 'notice'>): void {
    if (status.state === 'closed' || status.state === 'idle') this.#forgetNotice();
    const notice = status.state === 'online' && this.#cancelExpiry ? UNREADABLE_NOTICE : undefined;
    if (status.state === 'online' && this.current.state === 'online' && notice === this.current.notice)
      return;
    this.current = Object.freeze({ ...status, ...(notice && { notice }) });
    this.#onChange(this.current);
  }

  noticeUnreadable(): void {
    this.#cancelExpiry?.();
    this.#cancelExpiry = this.#clock.after(NOTICE_MS, () => this.clearNotice());
    if (this.current.state === 'online') this.set({ state: 'online' });
  }

  clearNotice(): void {
    this.#forgetNotice();
    if (this.current.state === 'online') this.set({ state: 'online' });
  }

  #forgetNotice(): void {
    this.#cancelExpiry?.();
    this.#cancelExpiry = undefined;
  }
}
