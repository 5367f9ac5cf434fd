import type { User } from '../../browser.ts';
import type { Hat } from './hats.ts';

/** At one a frame, the last of these would wait for half a minute. */
const MAX_WAITING_QUESTIONS = 1000;

export const LEFT_ROOM = 'The project has left the room.';

export interface Question {
  readonly from: User;
  readonly topic: string;
  readonly text: string;
  /** Only the first call counts. */
  reply(text: string): void;
}

/** The requests of one session that the project's scripts have yet to answer. */
export class Questions {
  readonly #hat: Hat<Question>;
  readonly #rejects = new Set<(error: Error) => void>();

  constructor(hat: Hat<Question>) {
    this.#hat = hat;
  }

  ask(question: Omit<Question, 'reply'>): Promise<string> {
    if (this.#rejects.size >= MAX_WAITING_QUESTIONS)
      throw new Error('The project has too many questions waiting.');
    return new Promise((resolve, reject) => {
      this.#rejects.add(reject);
      const reply = (text: string): void => {
        this.#rejects.delete(reject);
        resolve(text);
      };
      this.#hat.add({ ...question, reply });
    });
  }

  refuseAll(): void {
    for (const reject of this.#rejects) reject(new Error(LEFT_ROOM));
    this.#rejects.clear();
    this.#hat.dropWaiting();
  }
}
