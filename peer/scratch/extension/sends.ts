import { notSent } from '../../../protocol/errors.ts';
import { MAX_WAITING_MESSAGES } from '../../../protocol/limits.ts';
import type { Peer, Progress } from '../../browser.ts';
import type { Hat } from './hats.ts';
import { asText, type Session } from './session.ts';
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

/** It may put one send for each recipient in `sends`, in place of `send`. */
type Delivery = (peer: Peer, send: Send, sends: Send[]) => Promise<void>;

/** The sends of one run of a project, and what became of them. */
export class Sends {
  waitingCount = 0;
  /** Unset by the stop sign. */
  failures: Hat<Send> | undefined;
  /** One block may send to several users. */
  readonly #lastByThread = new WeakMap<Thread, Send[]>();
  readonly #answerByThread = new WeakMap<Thread, string>();
  #last: Send[] = [];
  #answer = '';

  constructor(failures: Hat<Send>) {
    this.failures = failures;
  }

  /** That script's own last send, so that other scripts cannot confuse it. Otherwise the project's. */
  lastOf(thread: Thread): Send | undefined {
    const sends = this.#lastByThread.get(thread) ?? this.#last;
    const failed = sends.find(({ status }) => status === 'failed');
    return failed ?? sends.find(({ status }) => status !== 'confirmed') ?? sends.at(-1);
  }

  answerOf(thread: Thread): string {
    return this.#answerByThread.get(thread) ?? this.#answer;
  }

  /** Never rejects, and nor do the others: blocks have no way to catch an error. */
  send(session: Session | undefined, message: string, recipient: string, thread: Thread): Promise<void> {
    return this.#run(session, message, recipient, thread, async (peer, send) => {
      await peer.send(recipient, message, {
        onProgress: ({ stage }) => Object.assign(send, { status: stage }),
      });
      send.status = 'confirmed';
    });
  }

  /** With nobody to send to it fails, so that an earlier send's status is never taken for this one's. */
  sendToAll(session: Session | undefined, message: string, thread: Thread): Promise<void> {
    return this.#run(session, message, 'everyone', thread, async (peer, _whole, sends) => {
      const byId = new Map(peer.users.map(({ id }) => [id, waitingSend(message, id)]));
      if (byId.size > 0) sends.splice(0, 1, ...byId.values());
      const outcomes = await peer.broadcast(message, {
        onProgress: ({ to, stage }) => {
          const send = byId.get(to.id) as Send;
          if (send.status !== 'failed') send.status = stage;
        },
      });
      if (byId.size === 0) throw peer.status.error ?? notSent('unknown-user', 'Nobody else is in the room.');
      for (const [at, outcome] of outcomes.entries()) {
        if (outcome.ok) (sends[at] as Send).status = 'confirmed';
        else this.#fail(sends[at] as Send, outcome.error);
      }
    });
  }

  /** It counts as confirmed only once it is answered. */
  ask(
    session: Session | undefined,
    message: string,
    recipient: string,
    topic: string,
    thread: Thread,
  ): Promise<void> {
    this.#setAnswer('', thread);
    return this.#run(session, message, recipient, thread, async (peer, send) => {
      // An answer can overtake the acknowledgement of its question.
      let isOpen = true;
      const onProgress = ({ stage }: Progress): void => {
        if (isOpen) send.status = stage === 'confirmed' ? 'sent' : stage;
      };
      const answer = await peer.request(recipient, topic.trim(), message, { onProgress }).finally(() => {
        isOpen = false;
      });
      this.#setAnswer(answer === null ? '' : asText(answer), thread);
      send.status = 'confirmed';
    });
  }

  #setAnswer(answer: string, thread: Thread): void {
    this.#answer = answer;
    this.#answerByThread.set(thread, answer);
  }

  async #run(
    session: Session | undefined,
    message: string,
    recipient: string,
    thread: Thread,
    deliver: Delivery,
  ): Promise<void> {
    const send = waitingSend(message, recipient);
    const sends = [send];
    this.#last = sends;
    this.#lastByThread.set(thread, sends);
    this.waitingCount++;
    try {
      if (!session) throw notSent('not-joined', 'Join a room before sending.');
      if (this.waitingCount > MAX_WAITING_MESSAGES) {
        throw notSent('queue-full', `${MAX_WAITING_MESSAGES} messages are waiting already. Send fewer.`);
      }
      if (!session.hasJoined) await session.joined;
      await deliver(session.peer, send, sends);
    } catch (error) {
      sends.splice(0, sends.length, send);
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
