import { LruMap } from '../../common/lru-map.ts';
import { readBeacon } from '../broadcast/beacons.ts';
import { StateReader } from '../broadcast/state.ts';
import { firstSeqno } from '../channel/window.ts';
import type { Compressors } from '../codec/compressors.ts';
import type { Frame } from '../wire/frame.ts';
import { type FrameRecord, type Greeting, PURPOSE } from '../wire/records.ts';
import { contentsOf } from './contents.ts';
import type { Party, Report } from './sightings.ts';
import { OverheardStream } from './stream.ts';

export const MAX_PARTIES = 512;
const MAX_STREAMS = 4096;
/** Six messages of the largest size. */
export const MAX_BUFFERED_DIGITS = 16_000_000;

/** Turns the frames of every peer in a room into findings. */
export class FrameReader {
  readonly #compressors: Compressors;
  readonly #report: Report;
  readonly #parties = new LruMap<number, Party>(MAX_PARTIES);
  readonly #states = new LruMap<number, StateReader>(MAX_PARTIES);
  readonly #streams = new LruMap<string, OverheardStream>(MAX_STREAMS);
  /** Peers repeat acknowledgements, greetings and goodbyes. A repeat is news only if it was asked for. */
  readonly #lastAnswers = new LruMap<string, string>(2 * MAX_STREAMS);
  #isNewName = false;
  /** Never less than the true sum, which is worked out only when this passes the bound. */
  #bufferedDigitsAtMost = 0;
  #deadlineMs = Infinity;

  constructor(compressors: Compressors, report: Report) {
    this.#compressors = compressors;
    this.#report = report;
  }

  get deadlineMs(): number {
    return this.#deadlineMs;
  }

  partyAt(alias: number): Party {
    return this.#parties.get(alias) ?? { alias, name: `#${alias}` };
  }

  /** Comes before `handleFrame`, so that a claim made by a hello has a name too. */
  learnName({ from: alias, records }: Frame): void {
    const known = this.#parties.get(alias);
    const hello = records.find((record) => record.type === 'hello');
    this.#isNewName = hello !== undefined && hello.id !== known?.id;
    if (this.#isNewName) this.#states.delete(alias);
    const party = hello ? { alias, name: hello.name, id: hello.id } : known;
    if (party) this.#parties.set(alias, party);
  }

  handleFrame({ from: alias, records }: Frame, nowMs: number): void {
    const from = this.partyAt(alias);
    if (records.length === 0) this.#report({ type: 'heartbeat', from });
    // A hello that rides with other records only signs them.
    const isSignature = records.length > 1 && !this.#isNewName;
    for (const record of records) {
      if (isSignature && record.type === 'hello' && record.purpose === PURPOSE.hello) continue;
      try {
        this.#handleRecord(from, record, nowMs);
      } catch {
        this.#report({ type: 'undecoded', from, why: 'malformed' });
      }
    }
  }

  handleTime(nowMs: number): void {
    if (nowMs < this.#deadlineMs) return;
    this.#deadlineMs = Infinity;
    for (const stream of this.#streams.values()) {
      stream.handleTime(nowMs);
      this.#deadlineMs = Math.min(this.#deadlineMs, stream.deadlineMs);
    }
  }

  #handleRecord(from: Party, record: FrameRecord, nowMs: number): void {
    switch (record.type) {
      case 'hello': {
        const isGoodbye = record.purpose === PURPOSE.goodbye;
        if (isGoodbye && this.#isRepeat(`goodbye ${from.alias}`, record.id)) break;
        const type = record.purpose === PURPOSE.rollCall ? 'roll-call' : 'hello';
        this.#report({ type: isGoodbye ? 'goodbye' : type, from });
        break;
      }
      case 'greetings':
        for (const greeting of record.greetings) this.#handleGreeting(from, greeting);
        break;
      case 'data':
        this.#lastAnswers.delete(`ack ${record.to}${from.alias}`);
        this.#stream(from.alias, record.to).handleData(record);
        this.#keepWithinBound(record.digits.length);
        break;
      case 'ack': {
        if (this.#isRepeat(`ack ${from.alias}${record.to}`, `${record.next}`)) break;
        this.#report({ type: 'ack', from, to: this.partyAt(record.to), next: record.next });
        const stream = this.#stream(record.to, from.alias);
        stream.handleAck(record.next, nowMs);
        this.#deadlineMs = Math.min(this.#deadlineMs, stream.deadlineMs);
        break;
      }
      case 'state': {
        const reader = this.#states.get(from.alias) ?? new StateReader(this.#compressors);
        this.#states.set(from.alias, reader);
        const state = reader.handlePart(record);
        if (state) this.#report({ type: 'state', from, ...contentsOf(state.data) });
        break;
      }
      case 'beacon': {
        const { topic, data } = readBeacon(record);
        this.#report({ type: 'beacon', from, topic, ...contentsOf(data) });
        break;
      }
    }
  }

  #handleGreeting(from: Party, { to, mine, yours, asks }: Greeting): void {
    if (asks) this.#lastAnswers.delete(`greeting ${to}${from.alias}`);
    else if (this.#isRepeat(`greeting ${from.alias}${to}`, `${mine} ${yours}`)) return;
    this.#report({ type: 'greeting', from, to: this.partyAt(to), asks });
    if (yours === 0) return;
    this.#stream(from.alias, to).handlePairing(firstSeqno(mine, yours));
    this.#stream(to, from.alias).handlePairing(firstSeqno(mine, yours));
  }

  #isRepeat(key: string, answer: string): boolean {
    const last = this.#lastAnswers.get(key);
    this.#lastAnswers.set(key, answer);
    return answer === last;
  }

  #stream(from: number, to: number): OverheardStream {
    const key = `${from}${to}`;
    const pair = () => ({ from: this.partyAt(from), to: this.partyAt(to) });
    const stream = this.#streams.get(key) ?? new OverheardStream(pair, this.#compressors, this.#report);
    this.#streams.set(key, stream);
    return stream;
  }

  #keepWithinBound(addedDigits: number): void {
    this.#bufferedDigitsAtMost += addedDigits;
    if (this.#bufferedDigitsAtMost <= MAX_BUFFERED_DIGITS) return;
    let digits = 0;
    for (const stream of this.#streams.values()) digits += stream.bufferedDigits;
    for (const [key, stream] of this.#streams) {
      if (digits <= 0.75 * MAX_BUFFERED_DIGITS) break;
      digits -= stream.bufferedDigits;
      if (stream.bufferedDigits > 0) this.#streams.delete(key);
    }
    this.#bufferedDigitsAtMost = digits;
  }
}
