import { LruMap } from '../../common/lru-map.ts';
import { plainText } from '../../common/printable.ts';
import type { Compressors } from '../codec/compressors.ts';
import type { CloudpostError } from '../errors.ts';
import { type LinkName, PROFILES } from '../limits.ts';
import { CLASSIC, LINK_VARIABLES, laneNumberOf } from '../link/variables.ts';
import { isDigits, withoutCrc } from '../wire/digits.ts';
import { type Frame, looksSealed, openWrapping, type Unread, VERSION, type Wrapping } from '../wire/frame.ts';
import { preview } from './contents.ts';
import { OverheardClassic, OverheardLanes } from './links.ts';
import { OverheardRoom } from './room.ts';
import type { Party, Report, Sighting } from './sightings.ts';
import { type Clue, DIAGNOSES, Silence } from './silence.ts';

/** Stored values have no mark and no end. They are taken to be the first burst after connecting. */
const SNAPSHOT = { startsWithinMs: 1000, gapMs: 50 };
/** Of a value that is not a frame, or a variable's name. */
const KEPT_LENGTH = 256;
const MAX_VARIABLES = 256;

const NOT_FRAMES = {
  'bad-crc': (variable: string) => `bad CRC in ${variable}`,
  junk: (variable: string, value: string) => `junk in ${variable}: ${value}`,
  unreadable: (variable: string) => `a frame that we cannot read in ${variable}`,
  replay: (variable: string) => `a replayed or overtaken frame in ${variable}`,
  foreign: (variable: string, value: string) => `${variable}, which is not ours, is ${value}`,
};

/** Decodes all that passes in a room, on either link, with no I/O. Call `handleTime` at `deadlineMs`. */
export class Observer {
  /** For a private room, set this before the first variable. */
  wrapping: Wrapping = openWrapping;
  readonly #room: OverheardRoom;
  readonly #lanes: OverheardLanes;
  readonly #classic: OverheardClassic;
  readonly #silence = new Silence();
  readonly #values = new LruMap<string, string>(MAX_VARIABLES);
  readonly #seenSinceConnect = new LruMap<string, true>(MAX_VARIABLES);
  readonly #sightings: Sighting[] = [];
  #link: LinkName | undefined;
  #snapshotUntilMs = -Infinity;
  /** What the findings now being made have in common. */
  #source: Pick<Sighting, 'atMs' | 'variable' | 'stored'> = { atMs: 0 };

  constructor(compressors: Compressors) {
    const partyAt = (alias: number): Party => this.#room.partyAt(alias);
    this.#room = new OverheardRoom(compressors, this.#report);
    this.#lanes = new OverheardLanes(partyAt, this.#report);
    this.#classic = new OverheardClassic(partyAt, this.#report);
  }

  get deadlineMs(): number {
    return Math.min(this.#silence.deadlineMs, this.#room.streams.deadlineMs);
  }

  pollSightings(): Sighting[] {
    return this.#sightings.splice(0);
  }

  handleConnect(nowMs: number): void {
    this.#source = { atMs: nowMs };
    this.#snapshotUntilMs = nowMs + SNAPSHOT.startsWithinMs;
    this.#seenSinceConnect.clear();
    this.#silence.handleConnect(nowMs);
    this.#report({ type: 'connected' }, 'connected: watching, and writing nothing');
  }

  handleDisconnect({ code, message }: CloudpostError, nowMs: number): void {
    this.#source = { atMs: nowMs };
    this.#silence.handleDisconnect();
    this.#report({ type: 'disconnected', code, reason: message }, message);
  }

  handleTime(nowMs: number): void {
    this.#source = { atMs: nowMs };
    this.#room.streams.handleTime(nowMs);
    const cause = this.#silence.pollCause(nowMs);
    if (cause) this.#report({ type: 'diagnosis', cause }, DIAGNOSES[cause]);
  }

  handleVariable(name: string, value: string, nowMs: number): void {
    const variable = name.slice(0, KEPT_LENGTH);
    const stored = nowMs <= this.#snapshotUntilMs && !this.#seenSinceConnect.has(variable);
    this.#source = { atMs: nowMs, variable, ...(stored && { stored }) };
    if (stored) {
      this.#snapshotUntilMs = nowMs + SNAPSHOT.gapMs;
      this.#seenSinceConnect.set(variable, true);
      this.#silence.handleStoredValue();
    }
    const link = laneNumberOf(name) ? 'lanes' : LINK_VARIABLES.classic.includes(name) ? 'classic' : undefined;
    if (!link) this.#reportValue('foreign', value, 'foreign-only');
    else if (value.length > PROFILES.turbowarp.valueDigits) this.#reportValue('junk', value, 'junk-only');
    else this.#handleOurs(link, name, value, nowMs);
  }

  #handleOurs(link: LinkName, name: string, value: string, nowMs: number): void {
    const isRepeat = value === (this.#values.get(name) ?? '0');
    this.#values.set(name, value);
    // Setting the same recipient again is how the next frame for that recipient is announced.
    if (isRepeat && (this.#source.stored || name !== CLASSIC.recipient)) return;
    const frame = this.#unwrap(link, name, value, nowMs);
    if (frame === undefined) return;
    if (typeof frame === 'string') {
      this.#handleUnread(frame, name, value);
      return;
    }
    if (!this.#source.stored) this.#silence.handleFrame(nowMs);
    if (this.#link !== link) this.#report({ type: 'link', link }, `the room speaks the ${link} link`);
    this.#link = link;
    this.#room.learnName(frame);
    if (link === 'lanes' && !this.#source.stored) this.#lanes.handleFrame(name, frame.from, nowMs);
    this.#room.handleFrame(frame, nowMs);
  }

  #unwrap(link: LinkName, name: string, value: string, nowMs: number): Frame | Unread | undefined {
    if (link === 'classic') return this.#classic.handleVariable(name, value, nowMs);
    return value === '0' ? undefined : this.wrapping.unwrap(value);
  }

  #handleUnread(why: Unread, name: string, value: string): void {
    if (why === 'unreadable') {
      const sealedClue = this.wrapping === openWrapping ? 'needs-secret' : 'other-secret';
      this.#reportValue('unreadable', value, looksSealed(value) ? sealedClue : 'open-room');
    } else if (why === 'stale') {
      // Stored values come in no order, so one of them overtaking another means nothing.
      if (!this.#source.stored) this.#reportValue('replay', value);
    } else {
      // On the classic link the CRC is checked when the recipient is set, and covers all four fields.
      const isFramed = name === CLASSIC.recipient || value[0] === VERSION.open;
      const isBadCrc = isFramed && isDigits(value) && withoutCrc(value) === undefined;
      this.#reportValue(isBadCrc ? 'bad-crc' : 'junk', value, 'junk-only');
    }
  }

  #reportValue(type: keyof typeof NOT_FRAMES, value: string, clue?: Clue): void {
    if (clue && !this.#source.stored) this.#silence.handleClue(clue, this.#source.atMs);
    const text = NOT_FRAMES[type](preview(this.#source.variable ?? ''), preview(value));
    this.#report({ type, value: value.slice(0, KEPT_LENGTH), length: value.length }, text);
  }

  readonly #report: Report = (finding, words) => {
    const { atMs, ...source } = this.#source;
    const text = (source.stored ? 'stored: ' : '') + plainText(words);
    this.#sightings.push({ atMs: Math.round(atMs), ...finding, ...source, text });
  };
}
