import { Listeners } from '../../../common/emitter.ts';
import type { User } from '../../../protocol/user.ts';
import type { Beacon, Peer } from '../../index.ts';
import { GameError } from '../errors.ts';
import { isOnline, oncePerPeer, ownUser, repeat, tagOf, whenClosed } from '../per-peer.ts';
import { CLOCK_TOPIC, decodeClockBeacon, encodeClockBeacon, MAX_REPORTS, type Role } from './clock-beacon.ts';
import { type Estimate, meanDrift, Neighbour } from './neighbour.ts';
import {
  FAST_INTERVAL_MS,
  FAST_SLEW,
  LISTEN_MS,
  ROOM_GAP_MS,
  SEEKER_LEAD_MS,
  SETTLED_INTERVAL_MS,
  SILENCE_MS,
  SUCCESSION_STEP_MS,
} from './pace.ts';
import { SteeredTime } from './steered-time.ts';
import type { ClockJump, SharedClock } from './types.ts';

const SETTLED_SAMPLES = 80;
/** Old samples of a new reference leave its drift in doubt, so we always take some fresh ones. */
const MIN_SETTLING_MS = 16_000;
/** Until then our old course is a better guide than our first samples of a new reference. */
const HOLD_COURSE_MS = 10_000;
/** On a bad link we make do with the samples that came in this time. */
const MAX_SETTLING_MS = 30_000;
/** Clocks closer than this count as the same clock. */
const SAME_CLOCK_MS = 30;
const SETTLED_SLEW = 0.005;

class RoomClock implements SharedClock {
  readonly ready: Promise<void>;
  readonly #peer: Peer;
  readonly #tag: number;
  readonly #time: SteeredTime;
  readonly #neighbours = new Map<string, Neighbour>();
  readonly #jumps = new Listeners<ClockJump>();
  #becomeReady = () => {};
  #role: Role = 'seeker';
  #leader: Neighbour | undefined;
  /** The last estimate of the leader's time. */
  #estimate: Estimate | undefined;
  #uncertaintyMs = Infinity;
  /** When we last gained or lost a leader, or were offline. */
  #sinceMs: number;
  #holdUntilMs = -Infinity;
  #beaconAtMs = -Infinity;
  #ticks = 0;

  constructor(peer: Peer) {
    this.#peer = peer;
    this.#tag = tagOf(peer.id);
    this.#time = new SteeredTime(peer.clock);
    this.#sinceMs = peer.clock.now();
    this.ready = new Promise((resolve, reject) => {
      this.#becomeReady = resolve;
      whenClosed(peer, () => {
        this.#time.stop();
        reject(new GameError('closed', 'The peer closed before its shared clock was ready.'));
      });
    });
    // An application that never awaits `ready` must not crash on it.
    this.ready.catch(() => {});
    peer.on('beacon', (beacon) => this.#hear(beacon));
    peer.on('leave', ({ user }) => this.#neighbours.delete(user.id));
    repeat(
      peer,
      // Uneven, so that two peers do not keep writing over each other.
      () => FAST_INTERVAL_MS * (0.8 + (0.4 * tagOf(`${peer.id}${this.#ticks++}`)) / 2 ** 32),
      () => this.#tick(peer.clock.now()),
    );
  }

  get isReady(): boolean {
    return this.#time.isSet;
  }

  get reference(): User | undefined {
    return this.#role === 'reference' ? ownUser(this.#peer) : this.#leader?.user;
  }

  get roundTripMs(): number {
    return this.#estimate?.roundTripMs ?? 0;
  }

  get uncertaintyMs(): number {
    return this.#uncertaintyMs;
  }

  readonly now = (): number => this.#time.now();

  at(sharedMs: number, callback: () => void): () => void {
    if (Number.isNaN(Number(sharedMs))) throw new GameError('bad-option', 'A shared time must be a number.');
    return this.#time.at(sharedMs, callback);
  }

  on(_name: 'jump', listener: (jump: ClockJump) => void): () => void {
    return this.#jumps.add(listener);
  }

  #hear(beacon: Beacon): void {
    const said = beacon.topic === CLOCK_TOPIC && decodeClockBeacon(beacon.data);
    if (!said) return;
    const known = this.#neighbours.get(beacon.from.id);
    const sender = known ?? new Neighbour(beacon, said);
    if (known) known.hear(beacon, said, this.#tag);
    else this.#neighbours.set(beacon.from.id, sender);
    if (said.role !== 'reference') return;

    const nowMs = this.#peer.clock.now();
    if (this.#role === 'reference' ? this.#yieldsTo(sender, nowMs) : !this.#leader) {
      if (this.#role === 'reference') this.#role = 'follower';
      this.#follow(sender, nowMs);
    }
    const estimate = sender === this.#leader && sender.estimate(nowMs);
    if (estimate) this.#correct(estimate, nowMs);
  }

  /** Of two references the later clock stays, or the lower id if their clocks are the same. */
  #yieldsTo(rival: Neighbour, nowMs: number): boolean {
    const estimate = rival.estimate(nowMs);
    if (!estimate) return false;
    const aheadMs = estimate.offsetMs - this.#time.offsetAt(nowMs);
    const same = Math.abs(aheadMs) < SAME_CLOCK_MS + estimate.uncertaintyMs;
    return same ? rival.user.id < this.#peer.id : aheadMs > 0;
  }

  #follow(leader: Neighbour | undefined, nowMs: number): void {
    this.#leader = leader;
    this.#holdUntilMs = this.isReady ? nowMs + HOLD_COURSE_MS : -Infinity;
    this.#estimate = undefined;
    this.#sinceMs = nowMs;
  }

  #correct(estimate: Estimate, nowMs: number): void {
    const { offsetMs, drift, roundTripMs, uncertaintyMs } = estimate;
    const aheadMs = offsetMs - this.#time.offsetAt(nowMs);
    const noiseMs = SAME_CLOCK_MS + uncertaintyMs;
    // A link that turns lopsided can look like an error of up to half the round trip.
    const certainMs = noiseMs + roundTripMs / 2;
    const isNewLeader = this.#estimate === undefined;
    this.#estimate = estimate;
    this.#uncertaintyMs = uncertaintyMs;

    if (this.#role === 'seeker') {
      this.#role = 'follower';
      this.#time.set(offsetMs, drift);
      this.#becomeReady();
    } else if (aheadMs > (isNewLeader ? noiseMs : certainMs)) {
      this.#time.set(offsetMs, drift);
      this.#holdUntilMs = -Infinity;
      this.#jumps.emit({ byMs: aheadMs });
    } else if (aheadMs < -2 * certainMs) {
      // We cannot go back, so the room has to come forward to us.
      this.#lead(nowMs);
    } else if (nowMs >= this.#holdUntilMs || Math.abs(aheadMs) > noiseMs) {
      this.#time.steer(offsetMs, drift, nowMs - this.#sinceMs < MAX_SETTLING_MS ? FAST_SLEW : SETTLED_SLEW);
    }
  }

  #lead(nowMs: number): void {
    this.#role = 'reference';
    this.#follow(undefined, nowMs);
    this.#uncertaintyMs = 0;
    this.#beaconAtMs = -Infinity;
    this.#time.set(this.#time.offsetAt(nowMs));
    this.#becomeReady();
  }

  #tick(nowMs: number): void {
    if (!isOnline(this.#peer)) {
      this.#sinceMs = nowMs;
      return;
    }
    const heard = [...this.#neighbours.values()].filter(({ heardAtMs }) => nowMs - heardAtMs < SILENCE_MS);
    if (this.#leader && !(heard.includes(this.#leader) && this.#leader.said.role === 'reference')) {
      this.#follow(undefined, nowMs);
    }
    if (this.#role !== 'reference' && !this.#leader && nowMs - this.#sinceMs >= this.#waitToLeadMs(heard)) {
      this.#lead(nowMs);
    }
    if (this.#peer.users.length > 0) this.#beaconIfDue(heard, nowMs);
  }

  #waitToLeadMs(heard: Neighbour[]): number {
    const running = heard.filter(({ said }) => said.role !== 'seeker');
    const before = (others: Neighbour[]) => others.filter(({ user }) => user.id < this.#peer.id).length;
    if (this.#role === 'seeker') {
      if (this.#peer.users.length === 0) return 0;
      return running.length > 0 ? Infinity : LISTEN_MS + before(heard) * SUCCESSION_STEP_MS;
    }
    // Those who know the time well go first.
    const settled = running.filter(({ said }) => !said.settling);
    const rough = this.#uncertaintyMs > SAME_CLOCK_MS / 2;
    return (1 + (rough ? settled.length + before(running) : before(settled))) * SUCCESSION_STEP_MS;
  }

  #beaconIfDue(heard: Neighbour[], nowMs: number): void {
    const role = this.#role;
    const limitMs = (this.#estimate?.count ?? 0) < SETTLED_SAMPLES ? MAX_SETTLING_MS : MIN_SETTLING_MS;
    const settling = (role === 'seeker' || this.#leader !== undefined) && nowMs - this.#sinceMs < limitMs;
    const eager = heard.filter(
      ({ said, heardAtMs }) =>
        (said.settling || said.role === 'reference') && nowMs - heardAtMs < SETTLED_INTERVAL_MS,
    );
    // A seeker has no time at all and needs only a few beacons, so it takes turns with other seekers alone.
    const rivals = role === 'seeker' ? eager.filter(({ said }) => said.role === 'seeker') : eager;
    const fastMs = role === 'reference' ? 0 : rivals.length * ROOM_GAP_MS - FAST_INTERVAL_MS;
    const fast = role === 'reference' ? eager.length > 0 : settling;
    if (nowMs - this.#beaconAtMs < Math.min(fast ? fastMs : Infinity, SETTLED_INTERVAL_MS)) return;

    this.#beaconAtMs = nowMs;
    // A seeker has no time at all until a report reaches it.
    const waitMs = (other: Neighbour) =>
      !eager.includes(other) ? SILENCE_MS : other.said.role === 'seeker' ? 0 : SEEKER_LEAD_MS;
    const dueAtMs = (other: Neighbour) =>
      Math.max(other.reportedAtMs, nowMs - MAX_SETTLING_MS) + waitMs(other);
    const reports = (role === 'reference' ? heard : [])
      .filter(({ isMeasured }) => isMeasured)
      .toSorted((a, b) => dueAtMs(a) - dueAtMs(b))
      .slice(0, MAX_REPORTS)
      .map((other) => other.report(nowMs));
    const offsetMs = this.#time.offsetAt(nowMs);
    if (role === 'reference') this.#time.steer(offsetMs, meanDrift(heard), 0);
    this.#peer.beacon(CLOCK_TOPIC, encodeClockBeacon({ role, settling, offsetMs, reports }));
  }
}

/** The room's clock. A peer has one, however often this is called, and it stops when the peer closes. */
export const sharedClock: (peer: Peer) => SharedClock = oncePerPeer((peer) => new RoomClock(peer));
