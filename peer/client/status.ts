import type { Clock } from '../runtimes/runtime.ts';
import type { Status } from './types.ts';

export const UNREADABLE_NOTICE =
  'The room holds traffic that we cannot read: others there use a different secret, or one side uses none.';
/** Even a peer that is alone writes three times in this long. */
const NOTICE_MS = 35_000;

/** Of notices, the gravest first. */
const CAUSES = ['unreadable', 'link', 'profile'] as const;
type Cause = (typeof CAUSES)[number];

/** The peer's status. A notice stands while it is online, for as long as its cause lasts. */
export class StatusKeeper {
  current: Status = Object.freeze({ state: 'idle' });
  readonly #clock: Clock;
  readonly #onChange: (status: Status) => void;
  readonly #notices = new Map<Cause, { text: string; cancelLapse: (() => void) | undefined }>();

  constructor(clock: Clock, onChange: (status: Status) => void) {
    this.#clock = clock;
    this.#onChange = onChange;
  }

  set(status: Omit<Status, 'notice'>): void {
    if (status.state === 'closed' || status.state === 'idle') for (const cause of CAUSES) this.#forget(cause);
    const notices = status.state === 'online' ? CAUSES.map((cause) => this.noticeOf(cause)) : [];
    const notice = notices.find(Boolean);
    if (status.state === 'online' && this.current.state === 'online' && notice === this.current.notice)
      return;
    this.current = Object.freeze({ ...status, ...(notice && { notice }) });
    this.#onChange(this.current);
  }

  noticeOf(cause: Cause): string | undefined {
    return this.#notices.get(cause)?.text;
  }

  /** It lapses unless it is set again, but for one about the profile, which nothing can change. */
  setNotice(cause: Cause, text: string | undefined): void {
    this.#forget(cause);
    if (text) {
      const lapse = (): void => this.setNotice(cause, undefined);
      const cancelLapse = cause === 'profile' ? undefined : this.#clock.after(NOTICE_MS, lapse);
      this.#notices.set(cause, { text, cancelLapse });
    }
    if (this.current.state === 'online') this.set({ state: 'online' });
  }

  #forget(cause: Cause): void {
    this.#notices.get(cause)?.cancelLapse?.();
    this.#notices.delete(cause);
  }
}
