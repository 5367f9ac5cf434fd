import { CloudpostError } from '../../../protocol/errors.ts';
import { contentsOf } from '../../../protocol/observer/contents.ts';
import type { User } from '../../../protocol/user.ts';
import { createPeer, type Data, type Peer, type PeerOptions } from '../../browser.ts';
import type { Hat } from './hats.ts';
import { LEFT_ROOM, type Question, Questions } from './questions.ts';

/** Past this, messages stay unconfirmed, which holds their senders back. */
const MAX_MESSAGES_AT_THE_HAT = 64;

export interface RoomHats {
  message: Hat<{ from: User; text: string }>;
  join: Hat<User>;
  leave: Hat<User>;
  gone: Hat<User>;
  question: Hat<Question>;
}

/** Blocks have only text: JSON comes as its source, and bytes in base64. */
export function asText(received: Data): string {
  try {
    const { kind, data } = contentsOf(received);
    return kind === 'json' ? JSON.stringify(data) : data;
  } catch {
    return '';
  }
}

/** One connection to a room, from join to leave: a peer, whose events go to the hats. */
export class Session {
  readonly peer: Peer;
  readonly joined: Promise<void>;
  readonly statesById = new Map<string, string>();
  hasJoined = false;
  readonly #hats: RoomHats;
  readonly #stopReceiving: () => void;
  readonly #questions: Questions;
  readonly #topics = new Set<string>();
  /** Whom the scripts have been told of, and have not been told are gone. */
  readonly #known = new Map<string, { user: User; isHere: boolean }>();
  #onNextFrame = (): void => {};
  #isLeaving = false;

  /** Throws if an option is bad. */
  constructor(options: PeerOptions, hats: RoomHats, mayConnect: (url: string) => Promise<boolean>) {
    const peer = createPeer(options);
    this.peer = peer;
    this.#hats = hats;
    this.#questions = new Questions(hats.question);
    peer.on('join', (user) => this.#handleJoin(user));
    peer.on('leave', ({ user }) => this.#handleLeave(user));
    peer.on('gone', (user) => this.#handleGone(user));
    peer.on('status', ({ state }) => state === 'closed' && this.#forgetUsers());
    peer.on('state', ({ from, data }) => this.statesById.set(from.id, asText(data)));
    this.#stopReceiving = peer.receive(({ from, data }) => this.#queue(from, data));
    this.joined = this.#join(mayConnect);
  }

  async #join(mayConnect: (url: string) => Promise<boolean>): Promise<void> {
    const { peer } = this;
    if (!(await mayConnect(peer.url))) {
      throw new CloudpostError('refused', `TurboWarp was told not to let this project reach ${peer.url}.`);
    }
    await peer.join();
    this.hasJoined = true;
  }

  /** A message is confirmed once it is queued. Waiting for its script would deadlock two that answer each other. */
  async #queue(from: User, data: Data): Promise<void> {
    const hat = this.#hats.message;
    while (hat.waitingCount >= MAX_MESSAGES_AT_THE_HAT && !this.#isLeaving) {
      await new Promise<void>((resolve) => {
        this.#onNextFrame = resolve;
      });
    }
    if (this.#isLeaving) throw new Error(LEFT_ROOM);
    hat.add({ from, text: asText(data) });
  }

  handleFrame(): void {
    this.#onNextFrame();
  }

  leave(drainMs?: number): Promise<void> {
    this.#isLeaving = true;
    this.#stopReceiving();
    this.#onNextFrame();
    this.#questions.refuseAll();
    this.#forgetUsers();
    return this.peer.close({ drainMs });
  }

  takeQuestions(topic: string): void {
    if (this.#topics.has(topic)) return;
    this.peer.handle(topic, (data, { from }) => {
      if (this.#isLeaving) throw new Error(LEFT_ROOM);
      return this.#questions.ask({ from, topic, text: asText(data) });
    });
    this.#topics.add(topic);
  }

  #handleJoin(user: User): void {
    if (this.#isLeaving) return;
    this.#known.set(user.id, { user, isHere: true });
    this.#hats.join.add(user);
  }

  #handleLeave(user: User): void {
    this.statesById.delete(user.id);
    if (!this.#known.get(user.id)?.isHere) return;
    this.#known.set(user.id, { user, isHere: false });
    this.#hats.leave.add(user);
  }

  #handleGone(user: User): void {
    if (this.#known.delete(user.id)) this.#hats.gone.add(user);
  }

  /** Once we are out of the room, so is everyone else, as far as the scripts can tell. */
  #forgetUsers(): void {
    for (const { user } of this.#known.values()) {
      this.#handleLeave(user);
      this.#handleGone(user);
    }
  }
}
