import { plainText } from '../../../common/printable.ts';
import type { Trace } from '../../../protocol/events.ts';
import type { Peer } from '../../client/types.ts';
import { remember } from './history.ts';

const MAX_STEPS = 200;
const MAX_LOG_LINES = 10_000;
const MAX_VARIABLES = 128;
const MAX_KEPT_DIGITS = 256;

export interface Variable {
  readonly digits: string;
  readonly own: boolean;
  readonly atMs: number;
}

/** What a peer has seen on its link: the variables now, the last steps, and a debug log of both. */
export class LinkActivity {
  readonly peer: Peer;
  readonly variables = new Map<string, Variable>();
  readonly steps: Trace[] = [];
  readonly #startMs: number;
  readonly #log: string[] = [];

  constructor(peer: Peer, changed: () => void) {
    this.peer = peer;
    this.#startMs = peer.clock.now();
    peer.on('variable', ({ name, value, own }) => {
      const variable = { digits: shownDigits(value), own, atMs: peer.clock.now() };
      if (this.variables.size < MAX_VARIABLES || this.variables.has(name)) this.variables.set(name, variable);
      this.#note(variable.atMs, own ? 'wrote' : 'read', `${name.slice(0, 40)} = ${variable.digits}`);
      changed();
    });
    peer.on('trace', (trace) => {
      remember(this.steps, trace, MAX_STEPS);
      this.#note(trace.atMs, trace.step, trace.text);
      changed();
    });
  }

  secondsAt(atMs: number): number {
    return (atMs - this.#startMs) / 1000;
  }

  logText(): string {
    const { name, id, room, link, profile, stats } = this.peer;
    return [JSON.stringify({ name, id, room, link, profile, stats }), ...this.#log, ''].join('\n');
  }

  #note(atMs: number, kind: string, text: string): void {
    const line = `${this.secondsAt(atMs).toFixed(3).padStart(9)} ${kind.padEnd(10)} ${plainText(text)}`;
    remember(this.#log, line, MAX_LOG_LINES);
  }
}

/** A lax server lets strangers write words, which we never show. */
export function shownDigits(value: string): string {
  const start = value.slice(0, MAX_KEPT_DIGITS);
  return /^[-\d.]*$/.test(start) ? start : '(not a number)';
}
