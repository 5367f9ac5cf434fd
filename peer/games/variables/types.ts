import type { User } from '../../../protocol/user.ts';
import type { Json, Sendable } from '../../client/types.ts';

export interface VariableChange {
  name: string;
  /** `undefined` when it was deleted. */
  value: Json | undefined;
  /** Who changed it. Somebody whom we never met has the name `?`. */
  by: User;
}

export interface SharedVariables {
  /** Resolves once we have all that the room has. Rejects if the peer closes first. */
  readonly ready: Promise<void>;
  readonly isReady: boolean;
  /** A copy of the value, or `undefined` if it is unset. */
  get(name: string): Json | undefined;
  /** Of those that are set, in no particular order. */
  names(): string[];
  /** Shows here at once. Resolves when another peer has it too, or when there is nobody to tell. */
  set(name: string, value: Sendable): Promise<void>;
  /** Shows and resolves as `set` does. */
  delete(name: string): Promise<void>;
  /** Sets it only if it is unset. Resolves true for one claimant alone. */
  claim(name: string, value: Sendable): Promise<boolean>;
  /** For our own changes too. Returns a function that removes the listener. */
  on(name: 'change', listener: (change: VariableChange) => void): () => void;
}
