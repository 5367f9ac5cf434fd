import { notSent } from '../../../protocol/errors.ts';
import { MAX_WAITING_MESSAGES } from '../../../protocol/limits.ts';
import type { Progress } from '../../browser.ts';
import type { Hat } from './hats.ts';
import type { Thread } from './turbowarp.ts';
import type { Visit } from './visit.ts';

export interface Send {
  readonly message: string;
  readonly recipient: string;
  status: Progress['stage'] | 'failed';
  problem: string;
}

/** The sends of one run of a project, and what became of them. */
export class Sends {
  waitingCount = 0;
  /** Unset by the stop sign. */
  failures: Hat<Send> | undefined;
  readonly #lastByThread = new WeakMap<Thread, Send>();
  #last: Send | undefined;

  constructor(failures: Hat<Send>) {
    this.failures = failures;
  }

  /** That script's own last send, so that other scripts cannot confuse it. Otherwise the project's. */
  lastOf(thread: Thread): Send | undefined {
    return this.#lastByThread.get(thread) ?? this.#last;
  }

  /** Never rejects: blocks have no way to catch an error. */
  async send(visit: Visit | undefined, message: string, recipient: string, thread: Thread): Promise<void> {
    const send: Send = { message, recipient, status: 'waiting', problem: '' };
    this.#last = send;
    this.#lastByThread.set(thread, send);
    const onProgress = ({ stage }: Progress): void => {
      send.status = stage;
    };
    this.waitingCount++;
    try {
      if (!visit) throw notSent('not-joined', 'Join a room before sending.');
      if (this.waitingCount > MAX_WAITING_MESSAGES) {
        throw notSent('queue-full', `${MAX_WAITING_MESSAGES} messages are waiting already. Send fewer.`);
      }
      if (!visit.hasJoined) await visit.joined;
      await visit.peer.send(recipient, message, { onProgress });
      send.status = 'confirmed';
    } catch (error) {
      send.status = 'failed';
      send.problem = (error as Error).message;
      this.failures?.add(send);
    }
    this.waitingCount--;
  }
}
