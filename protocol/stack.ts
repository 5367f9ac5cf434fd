import { BeaconWriter } from './broadcast/beacons.ts';
import { BroadcastReader } from './broadcast/reader.ts';
import { StateWriter } from './broadcast/state.ts';
import { Channels } from './channel/channels.ts';
import type { Compressors } from './codec/compressors.ts';
import { Composer } from './composer.ts';
import type { Reporter } from './events.ts';
import type { LinkName } from './limits.ts';
import type { Composed, Load, Traffic } from './link/link.ts';
import { Arrival } from './roster/arrival.ts';
import { Heartbeat } from './roster/heartbeat.ts';
import { Roster } from './roster/roster.ts';
import { Self } from './roster/self.ts';
import type { Frame } from './wire/frame.ts';
import { type FrameRecord, type HelloRecord, type Identity, PURPOSE } from './wire/records.ts';

export interface StackOptions {
  identity: Identity;
  link: LinkName;
  random: () => number;
  compressors: Compressors;
}

const helloOf = (records: FrameRecord[]): HelloRecord | undefined => records.find((r) => r.type === 'hello');

/** Everything above the link: routes each incoming record to its part, and gathers the outgoing ones. */
export class Stack implements Traffic {
  readonly self: Self;
  readonly roster: Roster;
  readonly heartbeat: Heartbeat;
  readonly channels: Channels;
  readonly state: StateWriter;
  readonly beacons = new BeaconWriter();
  readonly arrival = new Arrival();
  /** When a listed user was last heard. */
  heardAtMs = -Infinity;
  readonly #broadcasts: BroadcastReader;
  #composers: Partial<Record<Load, Composer>>;

  constructor({ identity, link, random, compressors }: StackOptions, reporter: Reporter) {
    this.self = new Self(identity, random);
    this.roster = new Roster(
      this.self,
      {
        onPairing: (member, isNew, nowMs) => {
          this.channels.handlePairing(member, nowMs);
          this.state.repeatSoon(nowMs);
          if (isNew) this.arrival.handleListing(nowMs);
          reporter.emit({ type: isNew ? 'join' : 'new-pairing', user: member.user });
        },
        onRemoval: (member, reason) => {
          this.channels.handleRemoval(member, reason);
          reporter.emit({ type: 'leave', user: member.user, reason });
        },
      },
      reporter.trace,
    );
    const { roster, beacons } = this;
    this.heartbeat = new Heartbeat(this.self, roster.members, reporter.trace, random);
    this.channels = new Channels(compressors, reporter, roster, link === 'classic');
    this.state = new StateWriter(compressors, () => roster.members.size > 0);
    this.#broadcasts = new BroadcastReader(compressors, reporter);

    const answers = [roster, this.channels.acknowledgements, beacons];
    const messages = [this.state, this.channels.data];
    this.#composers = {
      all: new Composer([...answers, ...messages], this.heartbeat),
      answers: new Composer(answers, this.heartbeat.when('alone')),
      messages: new Composer(messages, this.heartbeat.when('in company')),
    };
  }

  handleConnect(downtimeMs: number, nowMs: number): void {
    this.roster.handleConnect(downtimeMs, nowMs);
    this.heartbeat.handleConnect(nowMs);
    this.channels.handleReconnect(downtimeMs, nowMs);
    this.state.repeatSoon(nowMs);
    this.arrival.handleConnect(nowMs);
    this.#broadcasts.handleConnect(nowMs);
  }

  handleFrame(frame: Frame, nowMs: number): void {
    const hello = helloOf(frame.records);
    const isGoodbye = hello?.purpose === PURPOSE.goodbye;
    if (isGoodbye && !this.roster.members.has(hello.id)) return;
    const member = this.roster.handleFrame(frame, hello, nowMs);
    const channel = member && this.channels.get(member.user.id);
    if (!member || !channel) return;
    this.heardAtMs = nowMs;
    this.heartbeat.handleFrame(frame.from, hello?.purpose === PURPOSE.rollCall, nowMs);
    for (const record of frame.records) {
      if (!('to' in record) || record.to !== this.self.alias) continue;
      if (record.type === 'data') this.channels.handleData(channel, record, nowMs);
      else channel.handleAck(record, nowMs);
    }
    this.#broadcasts.handleRecords(member, frame.records, nowMs);
    // Last, because a goodbye carries the leaver's final acknowledgements.
    if (isGoodbye) this.roster.remove(member, 'left');
  }

  /** From now on only acknowledgements and goodbyes are written, in that order. */
  leave(nowMs: number): void {
    this.channels.repeatRecentAcks(nowMs);
    this.roster.greeter.leave(this.roster.members.size === 0);
    const goodbye = new Composer([this.channels.acknowledgements, this.roster]);
    this.#composers = { all: goodbye, answers: goodbye };
  }

  alias(): number {
    return this.self.alias;
  }

  nameOf(alias: number): string {
    return this.roster.memberAt(alias)?.user.name ?? `#${alias}`;
  }

  isListed(alias: number): boolean {
    return this.roster.memberAt(alias) !== undefined;
  }

  roundTripMs(): number {
    let shortestMs = this.roster.members.size > 0 ? Infinity : 0;
    for (const { roundTrip } of this.roster.members.values()) shortestMs = Math.min(shortestMs, roundTrip.ms);
    return shortestMs;
  }

  wantsWrite(load: Load, nowMs: number): boolean {
    return this.#composers[load]?.wantsWrite(nowMs) ?? false;
  }

  compose(load: Load, capacity: number, atMs: number): Composed {
    const composed = (this.#composers[load] as Composer).compose(this.self.alias, capacity, atMs);
    this.heartbeat.handleFrame(
      this.self.alias,
      helloOf(composed.records)?.purpose === PURPOSE.rollCall,
      atMs,
    );
    return composed;
  }
}
