import type { User } from '../../../protocol/user.ts';

export interface ClockJump {
  /** Always positive. */
  readonly byMs: number;
}

export interface SharedClock {
  /** Resolves once `now()` is the room's time. Rejects if the peer closes first. */
  readonly ready: Promise<void>;
  readonly isReady: boolean;
  /** Milliseconds since the room's clock started. It is 0 until `ready`, and never runs backwards. */
  now(): number;
  /** Whose clock the room follows, which may be this peer. `undefined` while the role passes on. */
  readonly reference: User | undefined;
  /** To the reference and back, without time spent waiting for a write slot. 0 on the reference. */
  readonly roundTripMs: number;
  /** How far `now()` may be from the reference's, 19 times in 20, if the link is as fast both ways. */
  readonly uncertaintyMs: number;
  /** Calls back once, when `now()` reaches the time. Returns a function that cancels the call. */
  at(sharedMs: number, callback: () => void): () => void;
  /** Reports a forward jump, as when two halves of a room meet. Returns its own remover. */
  on(name: 'jump', listener: (jump: ClockJump) => void): () => void;
}
