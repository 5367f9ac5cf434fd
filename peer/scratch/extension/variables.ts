import type { Peer, User } from '../../browser.ts';
import { sharedVariables } from '../../games/variables/shared-variables.ts';
import type { SharedVariables } from '../../games/variables/types.ts';
import type { Block } from './blocks.ts';
import type { Hat } from './hats.ts';
import { asText } from './session.ts';

export const CHANGE_PARTS = ['variable', 'value', 'player name', 'player id'] as const;

export interface Change {
  name: string;
  text: string;
  by: User;
}

/** A project's shared variables, and the blocks for them. */
export class Variables {
  readonly #hat: Hat<Change>;
  #peer: Peer | undefined;
  #stopListening: (() => void) | undefined;
  #problem = '';

  /** The keys are opcodes, which saved projects hold: never rename one. */
  readonly blocks: Record<string, Block> = {
    setShared: {
      type: 'command',
      text: 'set shared [VARIABLE] to [CONTENT]',
      run: ({ VARIABLE, CONTENT }) => void this.#try((shared) => shared.set(VARIABLE.trim(), CONTENT)),
    },
    deleteShared: {
      type: 'command',
      text: 'delete shared [VARIABLE]',
      run: ({ VARIABLE }) => void this.#try((shared) => shared.delete(VARIABLE.trim())),
    },
    shared: {
      type: 'reporter',
      text: 'shared [VARIABLE]',
      run: ({ VARIABLE }) => textOf(this.#open()?.get(VARIABLE.trim())),
    },
    isSharedSet: {
      type: 'Boolean',
      text: 'shared [VARIABLE] is set?',
      run: ({ VARIABLE }) => this.#open()?.get(VARIABLE.trim()) !== undefined,
    },
    claim: {
      type: 'Boolean',
      text: 'win the claim to [VARIABLE] with [CONTENT]?',
      run: async ({ VARIABLE, CONTENT }) =>
        (await this.#try((shared) => shared.claim(VARIABLE.trim(), CONTENT))) ?? false,
    },
    isSharedReady: {
      type: 'Boolean',
      text: 'shared variables ready?',
      run: () => this.#open()?.isReady ?? false,
    },
    whenSharedChanges: { type: 'event', text: 'when a shared variable changes' },
    sharedChange: {
      type: 'reporter',
      text: '[CHANGE] of change',
      run: ({ CHANGE }) => {
        const { name, text, by } = this.#hat.current ?? {};
        return { variable: name, value: text, 'player name': by?.name, 'player id': by?.id }[CHANGE] ?? '';
      },
    },
    sharedProblem: { type: 'reporter', text: 'shared variable problem', run: () => this.#problem },
  };

  constructor(hat: Hat<Change>) {
    this.#hat = hat;
  }

  /** A project without these blocks keeps no copy and has no vote, until somebody tries one in the editor. */
  handleJoin(peer: Peer, isUsed: boolean): void {
    this.#peer = peer;
    if (isUsed) this.#open();
  }

  handleLeave(): void {
    this.#stopListening?.();
    this.#stopListening = undefined;
    this.#peer = undefined;
    this.#problem = '';
  }

  #open(): SharedVariables | undefined {
    const shared = this.#peer && sharedVariables(this.#peer);
    // A hat takes one event a frame, so a change that is still waiting gives way to the next of that variable.
    this.#stopListening ??= shared?.on('change', ({ name, value, by }) =>
      this.#hat.add({ name, text: textOf(value), by }, name),
    );
    return shared;
  }

  async #try<Result>(act: (shared: SharedVariables) => Promise<Result>): Promise<Result | undefined> {
    const [peer, shared] = [this.#peer, this.#open()];
    this.#problem = shared ? '' : 'Join a room before using shared variables.';
    try {
      return shared && (await act(shared));
    } catch (error) {
      if (peer === this.#peer) this.#problem = (error as Error).message;
      return undefined;
    }
  }
}

const textOf = (value: ReturnType<SharedVariables['get']>): string =>
  value === undefined ? '' : asText(value);
