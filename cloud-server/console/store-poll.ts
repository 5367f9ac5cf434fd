const MIN_REST_MS = 1000;
/** A slow store is asked less often, so that an open console takes about a twentieth of its time. */
const REST_PER_WORK = 20;

/** Neither field is set until the store has answered. */
export interface Answer<Value> {
  value?: Value;
  trouble?: string;
}

/** Keeps the store's latest answer to one question, so that a report never waits for it. */
export class StorePoll<Value> {
  #asked: { question: string; answer: Answer<Value>; freshUntilMs: number } | undefined;
  #isAsking = false;

  /** Asks again, one at a time, if the question is new or its answer is old. */
  latest(question: string, ask: () => Promise<Value>): Answer<Value> {
    if (this.#asked?.question !== question) this.#asked = { question, answer: {}, freshUntilMs: 0 };
    const asked = this.#asked;
    const startMs = performance.now();
    if (!this.#isAsking && startMs >= asked.freshUntilMs) {
      this.#isAsking = true;
      const settle = (answer: Answer<Value>, restMs = 0) => {
        asked.answer = answer;
        asked.freshUntilMs = performance.now() + Math.max(MIN_REST_MS, restMs);
        this.#isAsking = false;
      };
      ask().then(
        (value) => settle({ value }, (performance.now() - startMs) * REST_PER_WORK),
        (error: Error) => settle({ trouble: error.message }),
      );
    }
    return asked.answer;
  }

  /** Drops an answer that is known to be out of date, even one that is still on its way. */
  forget(): void {
    this.#asked = undefined;
  }
}
