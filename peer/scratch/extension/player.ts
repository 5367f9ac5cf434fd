import { drawNumber } from '../../../protocol/wire/digits.ts';
import type { PeerOptions, User } from '../../browser.ts';
import { bareName } from '../../client/settings.ts';
import { type Hat, Hats } from './hats.ts';
import { type Send, Sends } from './sends.ts';
import type { TurboWarp } from './turbowarp.ts';
import { type RoomHats, Visit } from './visit.ts';

export const EXTENSION_ID = 'cloudpost';

/** Lets a message sent just before `stop all` arrive, and does not keep the goodbye waiting for long. */
const STOP_DRAIN_MS = 1000;

/** What the blocks share: the room that the project is in, from its join to the stop sign. */
export class Player {
  readonly hats: RoomHats & { failure: Hat<Send> };
  sends: Sends;
  visit: Visit | undefined;
  /** For the next join. */
  options: Partial<PeerOptions> = {};
  readonly #turboWarp: TurboWarp;
  readonly #allHats: Hats;
  readonly #leaving = new Map<Visit, Promise<void>>();
  #visitKey = '';
  #state: string | undefined;
  #problem = '';
  #stateProblem = '';

  constructor(turboWarp: TurboWarp) {
    const { runtime } = turboWarp.vm;
    const all = new Hats(runtime);
    this.#turboWarp = turboWarp;
    this.#allHats = all;
    this.hats = {
      message: all.create(`${EXTENSION_ID}_whenMessage`),
      join: all.create(`${EXTENSION_ID}_whenJoin`),
      leave: all.create(`${EXTENSION_ID}_whenLeave`),
      failure: all.create(`${EXTENSION_ID}_whenSendFails`),
    };
    this.sends = new Sends(this.hats.failure);
    runtime.on('BEFORE_EXECUTE', () => {
      all.handleFrame();
      this.visit?.listen();
    });
    runtime.on('PROJECT_STOP_ALL', () => this.#stop());
  }

  get users(): readonly User[] {
    return this.visit?.peer.users ?? [];
  }

  get status(): 'offline' | 'connecting' | 'online' | 'reconnecting' {
    const state = this.visit?.peer.status.state ?? 'closed';
    return state === 'closed' ? 'offline' : state === 'idle' ? 'connecting' : state;
  }

  get problem(): string {
    const status = this.visit?.peer.status;
    return status?.error?.message ?? status?.notice ?? (this.#problem || this.#stateProblem);
  }

  /** By id, or the first with that name. */
  findUser(typed: string): User | undefined {
    const key = bareName(typed).toLowerCase();
    return this.users.find(({ id, name }) => id === key || name.toLowerCase() === key);
  }

  /** Never rejects: a failure goes to `problem`. Several sprites may join alike, and share the one visit. */
  async join(room: string, name: string): Promise<void> {
    const key = JSON.stringify([room, name, this.options]);
    let visit = key === this.#visitKey && this.status !== 'offline' ? this.visit : undefined;
    try {
      visit ??= this.#startVisit(room, name);
      this.#visitKey = key;
      await visit.joined;
    } catch (error) {
      if (visit !== this.visit) return;
      this.#problem = (error as Error).message;
      await this.leave();
    }
  }

  async leave(drainMs?: number): Promise<void> {
    const { visit } = this;
    this.visit = undefined;
    if (!visit) return;
    this.#leaving.set(visit, visit.leave(drainMs));
    await this.#leaving.get(visit);
    this.#leaving.delete(visit);
  }

  setState(state: string): void {
    try {
      this.visit?.peer.setState(state);
      this.#state = state;
      this.#stateProblem = '';
    } catch (error) {
      this.#stateProblem = (error as Error).message;
    }
  }

  #startVisit(room: string, typedName: string): Visit {
    void this.leave();
    this.#problem = '';
    const username = this.#turboWarp.vm.runtime.ioDevices.userData.getUsername();
    const name = typedName.trim() || username || `player${drawNumber(4, Math.random)}`;
    // The goodbye goes first, or for a moment there would be two users of our name.
    const goodbyes = Promise.all(this.#leaving.values());
    const mayConnect = (url: string) => goodbyes.then(() => this.#turboWarp.canFetch(url));
    const options = { ...this.options, name, room: room.trim() || undefined };
    this.visit = new Visit(options, this.hats, mayConnect);
    if (this.#state !== undefined) this.setState(this.#state);
    return this.visit;
  }

  /** The green flag stops the project first, so every run starts from the same defaults. */
  #stop(): void {
    void this.leave(STOP_DRAIN_MS);
    for (const visit of this.#leaving.keys()) visit.mute();
    this.sends.failures = undefined;
    this.sends = new Sends(this.hats.failure);
    this.#allHats.clear();
    this.options = {};
    this.#state = undefined;
    this.#stateProblem = '';
  }
}
