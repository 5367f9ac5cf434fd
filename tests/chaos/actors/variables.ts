import { sharedVariables } from '../../../peer/games/index.ts';
import { pick, randomBytes } from '../../sim/random.ts';
import type { History } from '../history.ts';
import type { LibraryPeer, Participant } from '../participant.ts';
import type { Actor, Tick } from './actor.ts';
import { Presence } from './presence.ts';
import { type Copy, SpriteVariables } from './sprite-variables.ts';

interface Call {
  by: Participant;
  kind: 'set' | 'delete' | 'claim';
  name: string;
  /** `roomIds` are the caller and the sharers that it listed at that moment, but for any who had been away meanwhile. */
  outcome?: { result?: unknown; error?: Error; roomIds: string[] };
}

/**
 * Projects and most peers share variables. A door is set, deleted and claimed by anyone, a note is set once and perhaps
 * deleted, and a coin is only ever claimed.
 */
export class Variables implements Actor {
  static chance = () => 0.4;
  readonly copies = new Map<Participant, Copy>();
  readonly calls: Call[] = [];
  readonly changes: { by: Participant; name: string; isSet: boolean }[] = [];
  #coin = 0;

  constructor(readonly history: History) {}

  get living() {
    return [...this.copies].filter(([{ endedAtMs }]) => endedAtMs === undefined);
  }

  start(by: LibraryPeer) {
    if (this.history.participants.length % 5 === 0) return;
    this.#follow(by, sharedVariables(by.peer));
  }

  act(tick: Tick) {
    for (const one of this.history.living) {
      if (!('player' in one) || this.copies.has(one)) continue;
      this.#follow(one, new SpriteVariables(one.player));
    }
    const sprite = pick(
      this.#awake.filter((one) => 'player' in one),
      this.history.world.random,
    );
    for (const chosen of [tick.chosen, sprite]) this.#use(chosen, tick);
  }

  get #awake() {
    const { nowMs } = this.history.world;
    return this.living.flatMap(([one]) => (one.id && one.wakesAtMs.every((atMs) => atMs < nowMs) ? one : []));
  }

  #follow(by: Participant, shared: Copy) {
    shared.on('change', ({ name, value }) => this.changes.push({ by, name, isSet: value !== undefined }));
    this.copies.set(by, shared);
  }

  #use(chosen: Participant, { conditions, happens }: Tick) {
    const shared = this.copies.get(chosen);
    if (!shared || !happens(conditions.sendsPerSecond / 3)) return;
    const { random } = this.history.world;
    const door = `door ${Math.floor(3 * random())}`;
    const value = [...randomBytes(random() < 0.9 ? 1 : 80, random)];
    const note = pick(
      shared.names().filter((name) => name.startsWith('note')),
      random,
    );
    const actions = [
      () => this.call(chosen, pick(['set', 'delete', 'claim'] as const, random), door, value),
      () => this.call(chosen, 'set', `note ${this.calls.length}`, value),
      () => note && this.call(chosen, 'delete', note),
      () => this.#race(),
    ];
    pick(actions, random)();
  }

  actAfterHealing() {
    this.#race();
  }

  call(by: Participant, kind: Call['kind'], name: string, value?) {
    const call: Call = { by, kind, name };
    const { history } = this;
    const startMs = history.world.nowMs;
    // One half of a room may decide a claim, and its claimant hear of that only once the halves have met.
    const roomIds = () =>
      [by.id, ...by.listedIds].filter(
        (id) => this.copies.has(history.find(id)) && !history.actor(Presence)?.hasReturned(by, id, startMs),
      );
    this.calls.push(call);
    this.copies
      .get(by)
      [kind](name, value)
      .then(
        (result) => (call.outcome = { result, roomIds: roomIds() }),
        (error) => (call.outcome = { error, roomIds: [] }),
      );
  }

  #race() {
    const name = `coin ${this.#coin++}`;
    const awake = this.#awake;
    for (let count = 0; count < Math.min(3, awake.length); count++) {
      const by = pick(awake, this.history.world.random);
      this.call(by, 'claim', name, by.id);
    }
  }
}
