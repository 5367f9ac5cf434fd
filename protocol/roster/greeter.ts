import type { Draft } from '../draft.ts';
import { Encores } from '../encores.ts';
import { bodyRoom, encodeRecord, GREETING_DIGITS, type Greeting, PURPOSE, READS } from '../wire/records.ts';
import { Candidate, type Contact } from './contact.ts';
import type { Self } from './self.ts';

/** Said more than once, since nobody answers it. */
export const GOODBYES = 3;

/** A hello rides in spare room this often, so that a watcher can put names to aliases. */
const SIGNATURE_MS = 10_000;

/** Writes our hello and the greetings that we owe. Greetings always travel with a hello, which signs them. */
export class Greeter {
  readonly #self: Self;
  /** In order of waiting. The value is whether the greeting asks for an answer. */
  readonly #owed = new Map<Contact, boolean>();
  readonly #encores = new Encores<Contact>();
  #goodbyesLeft: number | undefined;
  #signedAtMs = -Infinity;

  constructor(self: Self) {
    this.#self = self;
  }

  get isLeaving(): boolean {
    return this.#goodbyesLeft !== undefined;
  }

  owe(contact: Contact, asks: boolean): void {
    this.#owed.set(contact, asks || (this.#owed.get(contact) ?? false));
  }

  isAsking(contact: Contact): boolean {
    return this.#owed.get(contact) ?? false;
  }

  forget(contact: Contact): void {
    this.#owed.delete(contact);
    this.#encores.delete(contact);
  }

  leave(isAlone: boolean): void {
    this.#goodbyesLeft ??= isAlone ? 1 : GOODBYES;
  }

  wantsWrite(nowMs: number): boolean {
    if (this.#goodbyesLeft !== undefined) return this.#goodbyesLeft > 0;
    return this.#owed.size > 0 || nowMs >= this.#self.helloDueAtMs;
  }

  sign(draft: Draft): void {
    const isSigned = draft.records.some(({ type }) => type === 'hello');
    const isDue = draft.atMs >= this.#signedAtMs + SIGNATURE_MS;
    if (isSigned || (isDue && draft.add([this.#self.hello()]))) this.#signedAtMs = draft.atMs;
  }

  /** Returns those whom it asked for an answer. */
  fill(draft: Draft): Contact[] {
    if (!this.wantsWrite(draft.atMs)) return [];
    if (this.#goodbyesLeft !== undefined) {
      if (draft.add([this.#self.hello(PURPOSE.goodbye)], READS.asciiText)) this.#goodbyesLeft--;
      return [];
    }
    const hello = this.#self.hello();
    const helloDigits = encodeRecord(hello).length;
    const greeted: Contact[] = [];
    let reads: number = READS.brotli;
    for (const contact of new Set([...this.#owed.keys(), ...this.#encores.take()])) {
      const lowest = Math.min(reads, contact.identity?.reads ?? reads);
      if ((greeted.length + 1) * GREETING_DIGITS > bodyRoom(draft.room(lowest) - helloDigits)) break;
      greeted.push(contact);
      reads = lowest;
    }
    if (greeted.length === 0 && this.#owed.size > 0) {
      draft.overflowed = true;
      return [];
    }
    const greetings = greeted.map((contact): Greeting => {
      const asks = contact instanceof Candidate || this.isAsking(contact);
      return { to: contact.alias, mine: contact.mine, yours: contact.echo, asks };
    });
    if (!draft.add(greeted.length > 0 ? [hello, { type: 'greetings', greetings }] : [hello], reads))
      return [];
    this.#self.handleHelloWritten(draft.atMs);
    const asked = greeted.filter((contact) => this.isAsking(contact));
    for (const contact of greeted) if (this.#owed.delete(contact)) this.#encores.add(contact);
    return asked;
  }
}
