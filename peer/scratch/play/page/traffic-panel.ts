import { copyOf, find } from './dom.ts';
import type { Entry, Variable } from './messages.ts';

const MAX_LINES = 200;
/** A line takes in later writes on its topic for this long. Then they get a new one, back at the top. */
const SAME_LINE_MS = 15_000;

interface Line {
  element: HTMLElement;
  count: number;
  atMs: number;
}

/** Shows each cloud variable with its last writer, and a log of what the writes meant. */
export class TrafficPanel {
  readonly seatsByName = new Map<string, number>();
  readonly #variables = find('#variables');
  readonly #log = find('#log');
  readonly #pause = find('#pause');
  readonly #linesByTopic = new Map<string, Line>();
  #isPaused = false;
  #held: Entry[] = [];

  constructor() {
    this.#pause.onclick = () => this.#setPaused(!this.#isPaused);
  }

  showVariables(variables: Variable[]): void {
    if (this.#isPaused) return;
    const rows = this.#variables.children;
    while (rows.length > variables.length) this.#variables.lastElementChild?.remove();
    variables.forEach(({ name, value, user }, index) => {
      const row = rows[index] ?? this.#variables.appendChild(copyOf('#variable'));
      Object.assign(find('.name', row), { textContent: name, title: name });
      Object.assign(find('.value', row), { textContent: value, title: value });
      this.#showUser(row, user);
    });
  }

  add(entry: Entry): void {
    if (this.#isPaused) {
      this.#held = [...this.#held.slice(1 - MAX_LINES), entry];
      return;
    }
    const line = this.#lineFor(entry);
    line.count++;
    find('.text', line.element).textContent = entry.text;
    find('.count', line.element).textContent = line.count > 1 ? `×${line.count}` : '';
  }

  clear(): void {
    this.#setPaused(false);
    this.#log.replaceChildren();
    this.showVariables([]);
  }

  #lineFor({ user, topic, isProblem = false }: Entry): Line {
    const key = `${user} ${topic}`;
    const recent = this.#linesByTopic.get(key);
    if (recent?.element.isConnected && performance.now() - recent.atMs < SAME_LINE_MS) return recent;
    const line = { element: copyOf('#line'), count: 0, atMs: performance.now() };
    line.element.classList.toggle('problem', isProblem);
    this.#showUser(line.element, user);
    this.#log.prepend(line.element);
    this.#log.children[MAX_LINES]?.remove();
    for (const [old, { element }] of this.#linesByTopic)
      if (!element.isConnected) this.#linesByTopic.delete(old);
    if (topic !== undefined) this.#linesByTopic.set(key, line);
    return line;
  }

  #showUser(row: Element, user: string): void {
    const chip = find('.user', row);
    chip.textContent = user || 'someone';
    chip.dataset.seat = `${this.seatsByName.get(user)}`;
  }

  #setPaused(isPaused: boolean): void {
    this.#isPaused = isPaused;
    this.#pause.textContent = isPaused ? 'Carry on' : 'Pause';
    for (const entry of this.#held.splice(0)) this.add(entry);
  }
}
