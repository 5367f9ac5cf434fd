import { LruMap } from '../../../common/lru-map.ts';
import { plainText, quoted } from '../../../common/printable.ts';
import { Observer } from '../../../protocol/observer/observer.ts';
import type { Party, Sighting } from '../../../protocol/observer/sightings.ts';
import { nodeRuntime } from '../../runtimes/node/runtime.ts';
import type { Entry, Variable } from './page/messages.ts';

const MAX_TEXT_LENGTH = 200;
const MAX_SHOWN_VALUE_LENGTH = 40;
const MAX_REMEMBERED_CHANGES = 2000;
const BY_NAME = new Intl.Collator('en', { numeric: true });

/** Sightings that mean something to an author. A state or a place is replaced by the next, so it keeps one line. */
const EVENTS = ['message', 'goodbye', 'shared-variable'];
const STREAMS = ['motion', 'state'];

/** Words each write for "Who wrote what". The digits of a cloudpost frame are told as what they mean. */
export class Traffic {
  readonly #variables = new Map<string, Variable>();
  #observer = new Observer(nodeRuntime.compressors);
  readonly #toldChanges = new LruMap<string, true>(MAX_REMEMBERED_CHANGES);

  get variables(): Variable[] {
    return [...this.#variables.values()].sort((a, b) => BY_NAME.compare(a.name, b.name));
  }

  handleWrite(user: string, name: string, value: string, nowMs: number): Entry[] {
    this.#variables.set(name, { name, value, user });
    this.#observer.handleTime(nowMs);
    this.#observer.handleVariable(name, value, nowMs);
    const sightings = this.#observer.pollSightings();
    if (sightings.some(({ type }) => type === 'foreign' || type === 'junk' || type === 'unreadable'))
      return [{ user, topic: name, text: `sets ${name} to ${plainText(value, MAX_SHOWN_VALUE_LENGTH)}` }];
    const entries = sightings
      .filter((sighting) => this.#isNews(sighting))
      .flatMap((sighting) => entryOf(user, sighting) ?? []);
    return entries.length > 0 ? entries : [{ user, topic: 'routine', text: 'keeps in touch' }];
  }

  clear(): void {
    this.#variables.clear();
    this.#observer = new Observer(nodeRuntime.compressors);
    this.#toldChanges.clear();
  }

  /** Players pass a shared variable's change on to each other, so it is told once. */
  #isNews({ type, name, version }: Sighting): boolean {
    if (type !== 'shared-variable') return true;
    const change = JSON.stringify([name, version]);
    if (this.#toldChanges.has(change)) return false;
    this.#toldChanges.set(change, true);
    return true;
  }
}

function entryOf(user: string, { type, text, from, name }: Sighting): Entry | undefined {
  const writer = `${(from as Party | undefined)?.name} `;
  const words = plainText(text.startsWith(writer) ? text.slice(writer.length) : text, MAX_TEXT_LENGTH);
  if (type === 'hello') return { user, topic: type, text: 'says hello' };
  if (type === 'shared-claim' && words.startsWith('claims'))
    return { user, topic: `claim ${name}`, text: `claims ${quoted(name)}` };
  if (STREAMS.includes(type)) return { user, topic: type, text: words };
  // What is said again in case it was lost joins its first line.
  return EVENTS.includes(type) ? { user, topic: words, text: words } : undefined;
}
