import { plainText, quoted } from '../../common/printable.ts';
import type { Endpoint } from '../../protocol/endpoint.ts';
import { badOption, CloudpostError, type ErrorCode, notSent } from '../../protocol/errors.ts';
import type { ReceivedMessage, Tracer } from '../../protocol/events.ts';
import { checkTopic, type Envelope, toPayload } from '../../protocol/payload.ts';
import type { User } from '../../protocol/user.ts';
import type { Clock } from '../runtimes/runtime.ts';
import { Backlog } from './backlog.ts';
import { watchLimits } from './send-limits.ts';
import type { PendingSend, Sends } from './sends.ts';
import type { Data, Handler, Recipient, SendOptions } from './types.ts';

const MAX_OPEN_REQUESTS = 10_000;
const MAX_REASON_LENGTH = 500;
/** This long before we give up on an answer, we check that we are in touch. */
const PROBE_AHEAD_MS = 10_000;

interface Awaited {
  pending: PendingSend;
  isDelivered(): boolean;
  /** Starts the time for an answer afresh. */
  awaitAnswer(): void;
  finish(error: CloudpostError | undefined, data?: Data): void;
}

/** Requests and their answers, on top of plain sends. */
export class Requests {
  readonly #sends: Sends;
  readonly #clock: Clock;
  readonly #endpoint: Endpoint;
  readonly #trace: Tracer;
  readonly #handlers = new Map<string, { handler: Handler }>();
  readonly #awaited = new Map<number, Awaited>();
  readonly #confirm: (message: ReceivedMessage) => void;
  readonly #backlog = new Backlog((request) => void this.#answer(request));
  #runningHandlers = 0;
  #lastId = 0;

  constructor(
    sends: Sends,
    clock: Clock,
    endpoint: Endpoint,
    trace: Tracer,
    confirm: (message: ReceivedMessage) => void,
  ) {
    this.#confirm = confirm;
    this.#trace = trace;
    this.#sends = sends;
    this.#clock = clock;
    this.#endpoint = endpoint;
  }

  get openCount(): number {
    return this.#runningHandlers + this.#awaited.size;
  }

  handle(topic: string, handler: Handler): () => void {
    checkTopic(topic);
    if (this.#handlers.has(topic))
      throw badOption(`${quoted(topic)} has a handler already. Remove it first.`);
    const entry = { handler };
    this.#handlers.set(topic, entry);
    return () => {
      if (this.#handlers.get(topic) === entry) this.#handlers.delete(topic);
    };
  }

  request(to: Recipient, topic: string, data: unknown, options: SendOptions): Promise<Data> {
    checkTopic(topic);
    if (this.#awaited.size >= MAX_OPEN_REQUESTS) {
      throw notSent('queue-full', `${MAX_OPEN_REQUESTS} requests are unanswered already. Await some first.`);
    }
    const id = ++this.#lastId;
    const payload = toPayload(data, { role: 'request', id, topic });
    return new Promise((resolve, reject) => {
      let isDelivered = false;
      let stopWaiting = (): void => {};
      let stopWatching = (): void => {};
      let isFinished = false;
      const finish: Awaited['finish'] = (error, answer = null) => {
        isFinished = true;
        this.#awaited.delete(id);
        stopWaiting();
        stopWatching();
        if (error) reject(error);
        else resolve(answer);
      };
      const awaitAnswer = (): void => {
        stopWaiting();
        if (!isDelivered || isFinished || options.timeoutMs !== undefined) return;
        const { to: user } = pending.send as { to: User };
        // The answer may have to wait its turn, and a large one takes long, but then its data keeps coming.
        const waitMs = this.#endpoint.patienceMs / 2;
        const giveUp = (): void => {
          if (this.#endpoint.mayBeHeldUp(user, this.#clock.now() - waitMs)) awaitAnswer();
          else finish(unanswered('timeout', `${user.name} got the request, but has not answered it.`));
        };
        stopWaiting = this.#clock.after(waitMs - PROBE_AHEAD_MS, () => {
          this.#endpoint.probe(user, this.#clock.now());
          stopWaiting = this.#clock.after(PROBE_AHEAD_MS, giveUp);
        });
      };
      const onSent = (error?: CloudpostError): void => {
        isDelivered = !error;
        if (error) finish(error);
        else awaitAnswer();
      };
      const pending = this.#sends.start(to, payload, onSent, { onProgress: options.onProgress });
      if (isFinished) return;
      this.#awaited.set(id, { pending, finish, awaitAnswer, isDelivered: () => isDelivered });
      stopWatching = watchLimits(options, this.#clock, (code, text) => {
        if (isDelivered) finish(unanswered(code, text));
        else this.#sends.cancel(pending, code, text);
      });
    });
  }

  handleMessage(message: ReceivedMessage, { role, id, topic }: Envelope): void {
    if (role === 'request' || role === 'notification') {
      this.#backlog.offer(message);
      return;
    }
    const { from, data } = message;
    const awaited = this.#awaited.get(id);
    this.#confirm(message);
    if (awaited?.pending.send?.to.id !== from.id) return;
    if (role === 'answer') awaited.finish(undefined, data);
    else awaited.finish(unanswered(role, explain(role, from, topic, data)));
  }

  /** Time out of touch does not count against an answer: from one user, or from all. */
  handleResume(user?: User): void {
    for (const { pending, awaitAnswer } of this.#awaited.values())
      if (!user || pending.send?.to.id === user.id) awaitAnswer();
  }

  /** Fails the delivered requests that await an answer: those to one user, or all. The rest fail as sends. */
  abandon(code: ErrorCode, text: string, user?: User): void {
    if (user) this.#backlog.dropWaiting(user);
    for (const { pending, finish, isDelivered } of this.#awaited.values()) {
      if (isDelivered() && (!user || pending.send?.to.id === user.id)) finish(unanswered(code, text));
    }
  }

  async #answer(message: ReceivedMessage): Promise<void> {
    const { from: to, data } = message;
    const request = message.envelope as Envelope;
    const handler = this.#handlers.get(request.topic)?.handler;
    const reply = (role: Envelope['role'], value: unknown): void => {
      if (request.role !== 'request') return;
      this.#sends.start(to, toPayload(value, { ...request, role }), (error) => {
        // Otherwise the asker has gone or its pairing has ended, and it learns of that by itself.
        if (error?.code !== 'unsupported' && error?.code !== 'too-large') return;
        this.#trace('junk', `the answer about ${quoted(request.topic)} was not sent: ${error.message}`);
        const reason = (role === 'answer' ? error.message : String(value)).replace(/[^ -~]/g, '?');
        if (reason !== value) reply('handler-failed', reason);
      });
    };
    this.#confirm(message);
    this.#runningHandlers++;
    try {
      const answer = await handler?.(data, { from: to, wantsAnswer: request.role === 'request' });
      reply(handler ? 'answer' : 'no-handler', answer ?? null);
    } catch (error) {
      const reason = (error instanceof Error ? error.message : String(error)).slice(0, MAX_REASON_LENGTH);
      this.#trace('junk', `the handler for ${quoted(request.topic)} threw ${quoted(reason)}`);
      if (this.#sends.hasRoom(4 * MAX_REASON_LENGTH)) reply('handler-failed', reason);
    } finally {
      this.#runningHandlers--;
      // Later, or a long queue for a handler that throws at once would be one deep recursion.
      void Promise.resolve().then(() => this.#backlog.release(message));
    }
  }
}

function unanswered(code: ErrorCode, text: string): CloudpostError {
  return new CloudpostError(code, text, { delivery: 'unknown' });
}

function explain(role: 'no-handler' | 'handler-failed', from: User, topic: string, reason: Data): string {
  if (role === 'no-handler')
    return `${from.name} has no handler for ${quoted(topic)}. Call handle() there first.`;
  const text = typeof reason === 'string' ? plainText(reason, MAX_REASON_LENGTH) : '';
  return `${from.name}'s handler for ${quoted(topic)} failed: ${text}`;
}
