import type { Compressors } from '../codec/compressors.ts';
import type { Source } from '../draft.ts';
import { Encores } from '../encores.ts';
import type { User } from '../errors.ts';
import type { LeaveReason, Reporter } from '../events.ts';
import { MAX_REASSEMBLY_DIGITS } from '../limits.ts';
import { type Letter, toLetter } from '../message.ts';
import type { Member } from '../roster/contact.ts';
import type { DataRecord } from '../wire/records.ts';
import { Channel } from './channel.ts';

export interface Mail extends Letter {
  from: User;
  byteCount: number;
}

/** What the channels need from the roster. */
export interface Pairings {
  /** Checks that both sides still mean the same pairing. */
  verify(member: Member): void;
  renew(member: Member, nowMs: number): void;
}

const RECENT_MS = 10_000;

const FAREWELLS: Record<LeaveReason, (name: string) => string> = {
  left: (name) => `${name} left the room. Wait for them to join again.`,
  unresponsive: (name) =>
    `${name} stopped answering and was removed. They may have gone or lost their connection, or the server may be ignoring our writes, as Scratch does for New Scratchers.`,
  disconnected: () => 'The server has been out of reach for too long. Send again once the status is online.',
};

/** Every user's channel: sharing each frame among them, and handing over what they receive. */
export class Channels {
  readonly #compressors: Compressors;
  readonly #reporter: Reporter;
  readonly #pairings: Pairings;
  readonly #onePerFrame: boolean;
  readonly #byId = new Map<string, Channel>();
  /** Each of these is in order of waiting, which is what makes the turns fair. */
  readonly #sending = new Set<Channel>();
  readonly #owedAcks = new Set<Channel>();
  readonly #unread = new Set<Channel>();
  readonly #recentAcks = new Encores<Channel>();

  constructor(compressors: Compressors, reporter: Reporter, pairings: Pairings, onePerFrame: boolean) {
    this.#compressors = compressors;
    this.#reporter = reporter;
    this.#pairings = pairings;
    this.#onePerFrame = onePerFrame;
  }

  readonly acknowledgements: Source = {
    wantsWrite: () => this.#owedAcks.size > 0,
    fill: (draft) => {
      for (const channel of this.#owedAcks) {
        if (!channel.acknowledge(draft)) continue;
        this.#owedAcks.delete(channel);
        this.#recentAcks.add(channel);
      }
    },
    fillSpareRoom: (draft) => {
      const said = new Set(draft.records.map((record) => record.type === 'ack' && record.to));
      for (const channel of this.#recentAcks.take())
        if (!said.has(channel.member.alias)) channel.acknowledge(draft);
    },
  };

  readonly data: Source = {
    wantsWrite: () => {
      for (const channel of this.#sending) if (channel.wantsWrite) return true;
      return false;
    },
    fill: (draft) => {
      let served = false;
      // A channel further down the line that finds no room is not starved: it is first in the next frame.
      const overflowed = draft.overflowed;
      for (const channel of [...this.#sending]) {
        if (!channel.wantsWrite) continue;
        if (!channel.fill(draft)) break;
        served = true;
        this.#sending.delete(channel);
        this.#sending.add(channel);
        if (this.#onePerFrame) break;
      }
      if (served) draft.overflowed = overflowed;
    },
  };

  get(id: string): Channel | undefined {
    return this.#byId.get(id);
  }

  /** Call after giving a channel something to send. */
  wake(channel: Channel): void {
    this.#sending.add(channel);
  }

  handlePairing(member: Member, nowMs: number): void {
    const channel = this.#byId.get(member.user.id);
    if (channel) channel.handleNewPairing(nowMs);
    else this.#byId.set(member.user.id, new Channel(member, this.#compressors, this.#reporter));
  }

  handleRemoval({ user }: Member, reason: LeaveReason): void {
    const channel = this.#byId.get(user.id) as Channel;
    channel.failAll(reason === 'disconnected' ? 'offline' : 'peer-left', FAREWELLS[reason](user.name));
    this.#byId.delete(user.id);
    for (const line of [this.#sending, this.#owedAcks, this.#unread, this.#recentAcks]) line.delete(channel);
  }

  /** A goodbye must not outrun a lost acknowledgement, or the sender would never learn that we had its message. */
  repeatRecentAcks(nowMs: number): void {
    for (const channel of this.#byId.values()) {
      if (nowMs - channel.dataHeardAtMs < RECENT_MS) this.#recentAcks.add(channel);
    }
  }

  handleReconnect(downtimeMs: number, nowMs: number): void {
    for (const channel of this.#sending) channel.handleReconnect(downtimeMs, nowMs);
  }

  handleData(channel: Channel, segment: DataRecord, nowMs: number): void {
    if (!channel.receiver.handleData(segment)) {
      this.#pairings.verify(channel.member);
      return;
    }
    channel.dataHeardAtMs = nowMs;
    this.#owedAcks.add(channel);
    this.#unread.add(channel);
    // Nobody within an even share of the bound can be the cause of passing it.
    if (channel.receiver.bufferedDigits * this.#byId.size > MAX_REASSEMBLY_DIGITS) this.#shedBuffers(nowMs);
  }

  /** The next parcel's messages. They are acknowledged only from now on, so not polling holds senders back. */
  pollMail(nowMs: number): Mail[] | undefined {
    for (const channel of this.#unread) {
      const { receiver, member } = channel;
      this.#owedAcks.add(channel);
      try {
        const mail = receiver
          .takeParcel()
          ?.map((message) => ({ ...toLetter(message), from: member.user, byteCount: message.bytes.length }));
        if (mail) return mail;
      } catch {
        this.#reporter.stats.junk++;
        this.#reporter.trace('junk', `${member.user.name} sent a message that makes no sense`);
        this.#pairings.renew(member, nowMs);
      }
      this.#unread.delete(channel);
    }
    return undefined;
  }

  deadlineMs(slackMs: number, patienceMs: number): number {
    let deadlineMs = Infinity;
    for (const channel of this.#sending) {
      if (channel.isIdle) this.#sending.delete(channel);
      else deadlineMs = Math.min(deadlineMs, channel.deadlineMs(slackMs, patienceMs));
    }
    return deadlineMs;
  }

  handleTime(nowMs: number, slackMs: number, patienceMs: number): void {
    for (const channel of this.#sending) {
      if (channel.isIdle || channel.handleTime(nowMs, slackMs, patienceMs)) continue;
      channel.failAll(
        'timeout',
        `${channel.member.user.name} is here, but nothing has got through for a long time. They may have no message listener, or the server may be dropping values this long: check the profile.`,
      );
      this.#pairings.renew(channel.member, nowMs);
    }
  }

  #shedBuffers(nowMs: number): void {
    const channels = [...this.#byId.values()];
    const sizeOf = ({ receiver }: Channel): number => receiver.bufferedDigits;
    if (channels.reduce((sum, channel) => sum + sizeOf(channel), 0) <= MAX_REASSEMBLY_DIGITS) return;
    this.#reporter.trace('junk', 'too much is unfinished: dropping the largest');
    this.#pairings.renew(channels.reduce((a, b) => (sizeOf(b) > sizeOf(a) ? b : a)).member, nowMs);
  }
}
