import type { SharedVariables } from '../../../peer/games/index.ts';

export type Copy = SharedVariables | SpriteVariables;

/** As a project shows it. */
export const textOf = (value) => (typeof value === 'string' ? value : JSON.stringify(value));

/** A project's shared variables, with the library's face. It looks at them after each frame. */
export class SpriteVariables {
  readonly #project;
  readonly #claims = new Map<string, { text: string; resolve(hasWon: boolean): void }>();
  #shown = new Set<string>();
  #listener = (_change) => {};

  constructor({ project }) {
    this.#project = project;
    const { runtime } = project.vm;
    const step = runtime._step.bind(runtime);
    runtime._step = () => {
      step();
      this.#look();
    };
  }

  get isReady() {
    return this.#project.read('shared ready') === 'yes';
  }

  names(): string[] {
    return this.#project.read('shared names');
  }

  get(name: string) {
    return this.#project.read('shared values')[this.names().indexOf(name)];
  }

  on(_name: 'change', listener) {
    this.#listener = listener;
  }

  async set(name: string, value) {
    this.#project.call('set shared %s to %s', name, textOf(value));
  }

  async delete(name: string) {
    this.#project.call('delete shared %s', name);
  }

  async claim(name: string, value) {
    if (this.#claims.has(name) || this.get(name) !== undefined) return false;
    this.#project.call('claim %s with %s', name, textOf(value));
    return new Promise((resolve) => this.#claims.set(name, { text: textOf(value), resolve }));
  }

  #look() {
    const [before, now] = [this.#shown, new Set(this.names())];
    this.#shown = now;
    for (const name of new Set([...before, ...now]))
      if (before.has(name) !== now.has(name)) this.#listener({ name, value: this.get(name) });
    for (const [name, { text, resolve }] of this.#claims) {
      const isOpen =
        this.#project.read('wish name').includes(name) ||
        this.#project.read('cloudpost orders').includes(name);
      if (!isOpen && this.#claims.delete(name)) resolve(this.get(name) === text);
    }
  }
}
