import { CloudpostError } from '../../../protocol/errors.ts';
import { toPayload } from '../../../protocol/payload.ts';
import type { User } from '../../../protocol/user.ts';
import type { Data, Handler, Peer } from '../../client/types.ts';
import { fieldsOf } from '../message-fields.ts';
import type { Reporter } from './reporter.ts';

const STOPPED = 'the bot has stopped';

interface OpenRequest {
  from: User;
  resolve(answer: Data): void;
  reject(error: unknown): void;
}

/** The requests that others have made of the bot, until it answers them. */
export class OpenRequests {
  readonly #reporter: Reporter;
  readonly #byId = new Map<string, OpenRequest>();
  #lastId = 0;
  #hasStopped = false;

  constructor(peer: Peer, topics: string[], reporter: Reporter) {
    this.#reporter = reporter;
    for (const topic of new Set(topics)) peer.handle(topic, this.#handlerFor(topic));
    peer.on('gone', ({ id }) => this.#failAll('the asker has gone', ({ from }) => from.id === id));
  }

  answer(id: string | number, data: Data): void {
    const request = this.#take(id);
    // The asker is told of an answer that cannot be sent, and so the bot must be too.
    request.resolve(data);
    toPayload(data);
  }

  fail(id: string | number, reason: string): void {
    this.#take(id).reject(new Error(reason));
  }

  /** No answer can come any more. */
  stop(): void {
    this.#hasStopped = true;
    this.#failAll(STOPPED, () => true);
  }

  /** Each lasts until its line is written, so the library's bound on running handlers is a bound on lines. */
  #handlerFor(topic: string): Handler {
    return async (data, { from, wantsAnswer }) => {
      const fields = { from, topic, ...fieldsOf(data) };
      if (!wantsAnswer) return this.#reporter.report({ type: 'notify', ...fields });
      if (this.#hasStopped) throw new Error(STOPPED);
      const id = ++this.#lastId;
      const answer = new Promise((resolve, reject) => this.#byId.set(`${id}`, { from, resolve, reject }));
      await Promise.allSettled([answer, this.#reporter.report({ type: 'request', id, ...fields })]);
      return answer;
    };
  }

  #take(id: string | number): OpenRequest {
    const request = this.#byId.get(`${id}`);
    if (this.#byId.delete(`${id}`)) return request as OpenRequest;
    if (!(Number(id) >= 1 && Number(id) <= this.#lastId)) throw new Error('no request has had that "id".');
    throw new CloudpostError('peer-left', `Request ${id} has been answered already, or its asker has gone.`);
  }

  #failAll(reason: string, isMeant: (request: OpenRequest) => boolean): void {
    for (const [id, request] of this.#byId) if (isMeant(request)) this.fail(id, reason);
  }
}
