import { CloudpostError, type Outcome } from '../../protocol/errors.ts';
import type { Payload } from '../../protocol/payload.ts';
import type { User } from '../../protocol/user.ts';
import type { Clock } from '../runtimes/runtime.ts';
import { watchLimits } from './send-limits.ts';
import type { PendingSend, Sends, StartOptions } from './sends.ts';
import type { Recipient, SendOptions } from './types.ts';

/** Turns the sends of one message, to one user, several or all, into one promise. */
export class Deliveries {
  readonly #sends: Sends;
  readonly #clock: Clock;
  /** By user id: for each broadcast that waits for that user, how to stop waiting. */
  readonly #awaited = new Map<string, Set<() => void>>();

  constructor(sends: Sends, clock: Clock) {
    this.#sends = sends;
    this.#clock = clock;
  }

  toOne(to: Recipient, payload: Payload, options: SendOptions): Promise<void> {
    return new Promise((resolve, reject) => {
      this.#start(to, payload, options, (error) => (error ? reject(error) : resolve()));
    });
  }

  async toSeveral(all: readonly Recipient[], payload: Payload, options: SendOptions): Promise<Outcome[]> {
    // Someone who is named twice gets it once. That shows only when both names have found their user.
    const firstByUser = new Map<string, number>();
    const twins = new Map<number, number>();
    const isFirst = ({ id }: User, index: number): boolean => {
      if (firstByUser.has(id)) twins.set(index, firstByUser.get(id) as number);
      else firstByUser.set(id, index);
      return !twins.has(index);
    };
    const sent = all.map((to, index) => {
      const more = { copies: all.length, isWanted: (user: User) => isFirst(user, index) };
      return new Promise<CloudpostError | undefined>((resolve) =>
        this.#start(to, payload, options, resolve, more),
      );
    });
    const results = await Promise.all(sent);
    const outcomes = all.map((to, index) => outcomeOf(to, results[twins.get(index) ?? index]));
    const errors = errorsIn(outcomes);
    if (errors.length === 0) return outcomes;
    const text = `${errors.length} of ${all.length} sends failed: see error.outcomes. ${errors[0]?.message}`;
    throw new CloudpostError('some-failed', text, detailsOf(outcomes));
  }

  /** Those who are away get it if they return, but it does not wait for them. */
  async toEveryone(
    here: readonly User[],
    away: readonly User[],
    payload: Payload,
    options: SendOptions,
  ): Promise<Outcome[]> {
    const copies = here.length + away.length;
    this.#sends.makeRoom(payload, copies);
    const sent = here.map((to) => this.#whileListed(to, payload, options, copies));
    for (const to of away) {
      const pending = this.#start(to, payload, { ...options, onProgress: undefined }, () => {}, { copies });
      if (pending) this.#sends.orphan(pending);
    }
    const outcomes = await Promise.all(sent);
    const aborted = errorsIn(outcomes).find(({ code }) => code === 'aborted');
    if (aborted) throw new CloudpostError('aborted', aborted.message, detailsOf(outcomes));
    return outcomes;
  }

  handleAway({ id }: User): void {
    for (const stopWaiting of this.#awaited.get(id) ?? []) stopWaiting();
  }

  #whileListed(to: User, payload: Payload, options: SendOptions, copies: number): Promise<Outcome> {
    return new Promise((resolve) => {
      const awaited = this.#awaited.get(to.id) ?? new Set();
      const finish = (error?: CloudpostError): void => {
        if (awaited.delete(stopWaiting) && awaited.size === 0) this.#awaited.delete(to.id);
        resolve(outcomeOf(to, error));
      };
      const stopWaiting = (): void => {
        const text = `${to.name} dropped off the list. They will still get it if they return within the grace.`;
        finish(new CloudpostError('peer-left', text, { delivery: 'unknown' }));
        if (pending) this.#sends.orphan(pending);
      };
      this.#awaited.set(to.id, awaited.add(stopWaiting));
      const pending = this.#start(to, payload, options, finish, { copies });
    });
  }

  /** `onSettle` is called once, even if the send is refused outright. */
  #start(
    to: Recipient,
    payload: Payload,
    options: SendOptions,
    onSettle: PendingSend['settle'],
    more?: StartOptions,
  ): PendingSend | undefined {
    let pending: PendingSend | undefined;
    const stopWatching = watchLimits(options, this.#clock, (code, text) =>
      this.#sends.cancel(pending as PendingSend, code, text),
    );
    const settle = (error?: CloudpostError): void => {
      stopWatching();
      onSettle(error);
    };
    try {
      pending = this.#sends.start(to, payload, settle, { onProgress: options.onProgress, ...more });
    } catch (error) {
      settle(error as CloudpostError);
    }
    return pending;
  }
}

const outcomeOf = (to: Recipient, error: CloudpostError | undefined): Outcome =>
  error ? { to, ok: false, error } : { to, ok: true };

const errorsIn = (outcomes: Outcome[]): CloudpostError[] =>
  outcomes.flatMap((outcome) => (outcome.ok ? [] : [outcome.error]));

function detailsOf(outcomes: Outcome[]): Pick<CloudpostError, 'outcomes' | 'delivery'> {
  const noneSent = outcomes.every((outcome) => !outcome.ok && outcome.error.delivery === 'not-sent');
  return { outcomes, delivery: noneSent ? 'not-sent' : 'unknown' };
}
