import { CloudpostError } from '../../../protocol/errors.ts';
import { contentsOf } from '../../../protocol/observer/contents.ts';
import type { User } from '../../../protocol/user.ts';
import { createPeer, type Data, type Peer, type PeerOptions } from '../../browser.ts';
import type { Hat } from './hats.ts';

/** Past this, messages stay unconfirmed, which holds their senders back. */
const MAX_MESSAGES_AT_THE_HAT = 64;

export interface RoomHats {
  message: Hat<{ from: User; text: string }>;
  join: Hat<User>;
  leave: Hat<User>;
}

/** Blocks have only text: JSON comes as its source, and bytes in base64. */
function asText(received: Data): string {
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
  #onNextFrame = (): void => {};
  #isLeaving = false;
  #isMuted = false;

  /** Throws if an option is bad. */
  constructor(options: PeerOptions, hats: RoomHats, mayConnect: (url: string) => Promise<boolean>) {
    const peer = createPeer(options);
    this.peer = peer;
    this.#hats = hats;
    peer.on('join', (user) => this.#isMuted || hats.join.add(user));
    peer.on('leave', ({ user }) => {
      this.statesById.delete(user.id);
      if (!this.#isMuted) hats.leave.add(user);
    });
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
    if (this.#isLeaving) throw new Error('The project has left the room.');
    hat.add({ from, text: asText(data) });
  }

  handleFrame(): void {
    this.#onNextFrame();
  }

  leave(drainMs?: number): Promise<void> {
    this.#isLeaving = true;
    this.#stopReceiving();
    this.#onNextFrame();
    return this.peer.close({ drainMs });
  }

  /** After the stop sign, nothing may start a script. */
  mute(): void {
    this.#isMuted = true;
  }
}
