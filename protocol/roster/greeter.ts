import { type FrameBuilder, type Reader, weakestOf } from '../frame-builder.ts';
import { BASE_LANES } from '../limits.ts';
import { Repeats } from '../repeats.ts';
import { BASIC } from '../wire/capabilities.ts';
import { bodyRoom } from '../wire/fields.ts';
import { encodeRecord } from '../wire/records.ts';
import { Candidate, type Contact } from './contact.ts';
import { GREETING_DIGITS, type Greeting, PURPOSE } from './records.ts';
import type { Self } from './self.ts';

/** Said more than once, since nobody answers it. */
export const GOODBYES = 3;

/** A hello rides in spare room this often, so that a watcher can put names to aliases. */
const SIGNATURE_MS = 10_000;

const STRANGER: Reader = { longFrames: true, lanes: BASE_LANES };

/** Writes our hello and the greetings that we owe. Greetings always travel with a hello, which signs them. */
export class Greeter {
  readonly #self: Self;
  /** In order of waiting. The value is whether the greeting asks for an answer. */
  readonly #owed = new Map<Contact, boolean>();
  readonly #repeats = new Repeats<Contact>();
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
    this.#repeats.delete(contact);
  }

  leave(isAlone: boolean): void {
    this.#goodbyesLeft ??= isAlone ? 1 : GOODBYES;
  }

  writeAtMs(): number {
    if (this.#goodbyesLeft !== undefined) return this.#goodbyesLeft > 0 ? -Infinity : Infinity;
    return this.#owed.size > 0 ? -Infinity : this.#self.helloDueAtMs;
  }

  sign(frame: FrameBuilder): void {
    const isSigned = frame.records.some(({ type }) => type === 'hello');
    const isDue = frame.atMs >= this.#signedAtMs + SIGNATURE_MS;
    if (isSigned || (isDue && frame.add([this.#self.hello()]))) this.#signedAtMs = frame.atMs;
  }

  /** Returns those whom it asked for an answer. */
  fill(frame: FrameBuilder): Contact[] {
    if (frame.atMs < this.writeAtMs()) return [];
    if (this.#goodbyesLeft !== undefined) {
      if (frame.add([this.#self.hello(PURPOSE.goodbye)], BASIC)) this.#goodbyesLeft--;
      return [];
    }
    const introduction = this.#self.introduction();
    const usedDigits = introduction.map(encodeRecord).join('').length;
    const greeted: Contact[] = [];
    // A hello that is due is for strangers too, who may read only the first eight lanes.
    const isForStrangers = frame.atMs >= this.#self.helloDueAtMs && frame.reaches(STRANGER);
    let reader = isForStrangers ? STRANGER : undefined;
    for (const contact of new Set([...this.#owed.keys(), ...this.#repeats.take()])) {
      const { capabilities = STRANGER } = contact;
      if (!frame.reaches(capabilities)) continue;
      const weakest = weakestOf([capabilities, reader ?? capabilities]);
      if ((greeted.length + 1) * GREETING_DIGITS > bodyRoom(frame.room(weakest) - usedDigits)) break;
      greeted.push(contact);
      reader = weakest;
    }
    if (greeted.length === 0 && (this.#owed.size > 0 || !isForStrangers)) {
      frame.overflowed = true;
      return [];
    }
    const greetings = greeted.map((contact): Greeting => {
      const asks = contact instanceof Candidate || this.isAsking(contact);
      return { to: contact.alias, mine: contact.mine, yours: contact.echo, asks };
    });
    if (
      !frame.add(
        greeted.length > 0 ? [...introduction, { type: 'greetings', greetings }] : introduction,
        reader,
      )
    )
      return [];
    if (isForStrangers) this.#self.handleHelloWritten(frame.atMs);
    const asked = greeted.filter((contact) => this.isAsking(contact));
    for (const contact of greeted) if (this.#owed.delete(contact)) this.#repeats.add(contact);
    return asked;
  }
}
