import type { Clock } from '../../runtimes/runtime.ts';
import { messageOf } from '../plain-text.ts';
import { bad, type Span, type Spans, wrapped } from './spans.ts';

const SHOWN_MS = 6000;

/** A sentence that shows for a few seconds, such as why an action was refused. */
export class Notice {
  readonly #clock: Clock;
  readonly #changed: () => void;
  #text = '';
  #style = bad;
  #untilMs = -Infinity;

  constructor(clock: Clock, changed: () => void) {
    this.#clock = clock;
    this.#changed = changed;
  }

  show(text: string, style: (text: string) => Span = bad): void {
    this.#text = text;
    this.#style = style;
    this.#untilMs = this.#clock.now() + SHOWN_MS;
    this.#changed();
  }

  ifRefused(action: Promise<unknown>): void {
    action.catch((error) => this.show(messageOf(error)));
  }

  clear(): void {
    this.#untilMs = -Infinity;
  }

  lines(width: number): Spans[] {
    if (this.#clock.now() >= this.#untilMs) return [];
    return wrapped(this.#text, width - 2).map((line) => [' ', this.#style(line)]);
  }
}
