import type { ReactNode } from 'react';

export interface Size {
  width: number;
  height: number;
}

export type Hint = readonly [key: string, action: string];

/** Holds its own state, so that a burst of keys acts in order and a hidden screen forgets nothing. */
export interface Screen {
  /** Takes one character, or a name from `keys.ts`. */
  press(key: string): void;
  /** The keys that work now, most useful first. */
  hints(): Hint[];
  draw(size: Size): ReactNode;
}

/** A screen that shares a peer with others. */
export interface Tab extends Screen {
  readonly title: string;
  /** Whether something here is waiting for the user. */
  wantsAttention(): boolean;
  /** Leaves any game. Never rejects. */
  close(): Promise<unknown>;
}

/** How a screen asks to be drawn, when something other than a key has changed it. */
export class Redraws {
  listener: ((isUrgent: boolean) => void) | undefined;
  readonly soon = (): void => this.listener?.(false);
  readonly now = (): void => this.listener?.(true);
}
