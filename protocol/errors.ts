import type { User } from './user.ts';

export type ErrorCode =
  | 'bad-option'
  | 'bad-data'
  | 'too-large'
  | 'unsupported'
  | 'queue-full'
  | 'not-joined'
  | 'closed'
  | 'unreachable'
  | 'refused'
  | 'room-taken'
  | 'offline'
  | 'unknown-user'
  | 'ambiguous-name'
  | 'peer-left'
  | 'interrupted'
  | 'timeout'
  | 'aborted'
  | 'no-handler'
  | 'handler-failed'
  | 'some-failed';

/** `unknown` because a missing acknowledgement cannot prove that nothing arrived. */
export type Delivery = 'not-sent' | 'unknown';

/** What became of a send to several, for one of them. `to` is the recipient as it was given. */
export type Outcome =
  | { readonly to: User | string; readonly ok: true }
  | { readonly to: User | string; readonly ok: false; readonly error: CloudpostError };

interface Details {
  delivery?: Delivery;
  outcomes?: readonly Outcome[];
  cause?: unknown;
}

export class CloudpostError extends Error {
  override readonly name = 'CloudpostError';
  readonly code: ErrorCode;
  /** Set when a send or a request fails. */
  declare readonly delivery?: Delivery;
  /** Set when a send to several fails for any of them. */
  declare readonly outcomes?: readonly Outcome[];

  constructor(code: ErrorCode, message: string, { cause, ...details }: Details = {}) {
    super(message, cause === undefined ? undefined : { cause });
    this.code = code;
    Object.assign(this, details);
  }
}

export function notSent(code: ErrorCode, message: string): CloudpostError {
  return new CloudpostError(code, message, { delivery: 'not-sent' });
}

export function badOption(message: string): CloudpostError {
  return new CloudpostError('bad-option', message);
}
