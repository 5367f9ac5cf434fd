import { notSent } from '../../../protocol/errors.ts';
import { MAX_WAITING_MESSAGES } from '../../../protocol/limits.ts';
import type { Progress } from '../../browser.ts';
import type { Hat } from './hats.ts';
import type { Session } from './session.ts';
import type { Thread } from './turbowarp.ts';

export interface Send {
  readonly message: string;
  readonly recipient: string;
  status: Progress['stage'] | 'failed';
  problem: string;
}

const waitingSend = (message: string, recipient: string): Send => ({
  message,
  recipient,
  status: 'waiting',
  problem: '',
});
const notJoined = () => notSent('not-joined', 'Join a room before sending.');

/** The sends of one run of a project, and what became of them. */
export class Sends {
  waitingCount = 0;
  /** Unset by the stop sign. */
  failures: Hat<Send> | undefined;
  /** One block may send to several users. */
  readonly #lastByThread = new WeakMap<Thread, Send[]>();
  #last: Send[] = [];

  constructor(failures: Hat<Send>) {
    this.failures = failures;
  }

  /** That script's own last send, so that other scripts cannot confuse it. Otherwise the project's. */
  lastOf(thread: Thread): Send | undefined {
    const sends = this.#lastByThread.get(thread) ?? this.#last;
    const failed = sends.find(({ status }) => status === 'failed');
    return failed ?? sends.find(({ status }) => status !== 'confirmed') ?? sends.at(-1);
  }

  /** Never rejects: blocks have no way to catch an error. */
  send(session: Session | undefined, message: string, recipient: string, thread: Thread): Promise<void> {
    const send = waitingSend(message, recipient);
    this.#remember([send], thread);
    return this.#deliver(session, send);
  }

  /** With nobody to send to it fails, so that an earlier send's status is never taken for this one's. */
  async sendToAll(session: Session | undefined, message: string, thread: Thread): Promise<void> {
    const whole = waitingSend(message, 'everyone');
    const sends = [whole];
    this.#remember(sends, thread);
    try {
      if (!session) throw notJoined();
      if (!session.hasJoined) await session.joined;
      const { users, status } = session.peer;
      if (users.length === 0) throw status.error ?? notSent('unknown-user', 'Nobody else is in the room.');
      sends.splice(0, 1, ...users.map(({ id }) => waitingSend(message, id)));
      for (const send of sends) void this.#deliver(session, send);
    } catch (error) {
      this.#fail(whole, error);
    }
  }

  #remember(sends: Send[], thread: Thread): void {
    this.#last = sends;
    this.#lastByThread.set(thread, sends);
  }

  async #deliver(session: Session | undefined, send: Send): Promise<void> {
    const onProgress = ({ stage }: Progress): void => {
      send.status = stage;
    };
    this.waitingCount++;
    try {
      if (!session) throw notJoined();
      if (this.waitingCount > MAX_WAITING_MESSAGES) {
        throw notSent('queue-full', `${MAX_WAITING_MESSAGES} messages are waiting already. Send fewer.`);
      }
      if (!session.hasJoined) await session.joined;
      await session.peer.send(send.recipient, send.message, { onProgress });
      send.status = 'confirmed';
    } catch (error) {
      this.#fail(send, error);
    }
    this.waitingCount--;
  }

  #fail(send: Send, error: unknown): void {
    send.status = 'failed';
    send.problem = (error as Error).message;
    this.failures?.add(send);
  }
}
