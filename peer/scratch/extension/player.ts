import { checkTopic } from '../../../protocol/payload.ts';
import { drawNumber } from '../../../protocol/wire/digits.ts';
import type { PeerOptions, User } from '../../browser.ts';
import { DEFAULT_URL, normalizeUrl, serviceAt } from '../../client/address.ts';
import { bareName, DEFAULT_ROOMS } from '../../client/settings.ts';
import { type Hat, Hats } from './hats.ts';
import { Motion } from './motion.ts';
import { type Send, Sends } from './sends.ts';
import { type RoomHats, Session } from './session.ts';
import type { TurboWarp } from './turbowarp.ts';
import { Variables } from './variables.ts';

export const EXTENSION_ID = 'cloudpost';

const READING_OPCODES = ['whenMessage', 'hasMessage', 'takeMessage'].map((name) => `${EXTENSION_ID}_${name}`);

/** Lets a message sent just before `stop all` arrive, and does not keep the goodbye waiting for long. */
const STOP_DRAIN_MS = 1000;

/** The block comes with a room filled in. On a real service that is no choice, since every project has it. */
function chosenRoom(typed: string, url = DEFAULT_URL): string | undefined {
  const room = typed.trim();
  return room === '' || (room === DEFAULT_ROOMS.lanes && serviceAt(normalizeUrl(url))) ? undefined : room;
}

/** What the blocks share: the room that the project is in, from its join to the stop sign. */
export class Player {
  readonly hats: RoomHats & { failure: Hat<Send> };
  readonly variables: Variables;
  sends: Sends;
  readonly motion = new Motion((typed) => this.findUser(typed));
  session: Session | undefined;
  /** For the next join. */
  options: Partial<PeerOptions> = {};
  readonly #turboWarp: TurboWarp;
  readonly #allHats: Hats;
  readonly #leaving = new Map<Session, Promise<void>>();
  readonly #topics = new Set<string>();
  #sessionKey = '';
  #state: string | undefined;
  #problem = '';
  #blockProblem = '';

  constructor(turboWarp: TurboWarp) {
    const { runtime } = turboWarp.vm;
    const all = new Hats(runtime);
    this.#turboWarp = turboWarp;
    this.#allHats = all;
    this.hats = {
      message: all.create(`${EXTENSION_ID}_whenMessage`),
      join: all.create(`${EXTENSION_ID}_whenJoin`),
      leave: all.create(`${EXTENSION_ID}_whenLeave`),
      gone: all.create(`${EXTENSION_ID}_whenGone`),
      question: all.create(`${EXTENSION_ID}_whenAsked`),
      failure: all.create(`${EXTENSION_ID}_whenSendFails`),
    };
    // Scripts that end without a reply must not keep the asker waiting.
    this.hats.question.onIdle = () => this.hats.question.current?.reply('');
    this.variables = new Variables(all.create(`${EXTENSION_ID}_whenSharedChanges`));
    this.sends = new Sends(this.hats.failure);
    runtime.on('BEFORE_EXECUTE', () => {
      all.handleFrame();
      this.session?.handleFrame();
    });
    runtime.on('PROJECT_STOP_ALL', () => this.#stop());
  }

  get users(): readonly User[] {
    return this.session?.peer.users ?? [];
  }

  get status(): 'offline' | 'connecting' | 'online' | 'reconnecting' {
    const state = this.session?.peer.status.state ?? 'closed';
    return state === 'closed' ? 'offline' : state === 'idle' ? 'connecting' : state;
  }

  get problem(): string {
    const status = this.session?.peer.status;
    return status?.error?.message ?? status?.notice ?? (this.#problem || this.#blockProblem);
  }

  /** By id, or the first with that name. */
  findUser(typed: string, among = this.users): User | undefined {
    const key = bareName(typed).toLowerCase();
    return among.find(({ id, name }) => id === key || name.toLowerCase() === key);
  }

  /** Never rejects: a failure goes to `problem`. Several sprites may join alike, and share the one session. */
  async join(room: string, name: string): Promise<void> {
    const key = JSON.stringify([room, name, this.options]);
    let session = key === this.#sessionKey && this.status !== 'offline' ? this.session : undefined;
    try {
      session ??= this.#startSession(room, name);
      this.#sessionKey = key;
      await session.joined;
    } catch (error) {
      if (session !== this.session) return;
      this.#problem = (error as Error).message;
      await this.leave();
    }
  }

  async leave(drainMs?: number): Promise<void> {
    const { session } = this;
    this.session = undefined;
    this.variables.handleLeave();
    if (!session) return;
    this.#leaving.set(session, session.leave(drainMs));
    await this.#leaving.get(session);
    this.#leaving.delete(session);
  }

  setState(state: string): void {
    try {
      this.session?.peer.setState(state);
      this.#state = state;
      this.#blockProblem = '';
    } catch (error) {
      this.#blockProblem = (error as Error).message;
    }
  }

  /** It lasts until the stop sign, through every join. */
  takeQuestions(typedTopic: string): void {
    const topic = typedTopic.trim();
    try {
      checkTopic(topic);
      if (!this.#hasBlock([`${EXTENSION_ID}_whenAsked`]))
        throw new Error('Add "when a user asks" to take questions.');
      this.#topics.add(topic);
      this.session?.takeQuestions(topic);
    } catch (error) {
      this.#blockProblem = (error as Error).message;
    }
  }

  #startSession(room: string, typedName: string): Session {
    void this.leave();
    this.#problem = '';
    const username = this.#turboWarp.vm.runtime.ioDevices.userData.getUsername();
    const name = typedName.trim() || username || `player${drawNumber(4, Math.random)}`;
    // The goodbye goes first, or for a moment there would be two users of our name.
    const goodbyes = Promise.all(this.#leaving.values());
    const mayConnect = (url: string) => goodbyes.then(() => this.#turboWarp.canFetch(url));
    const options = {
      ...this.options,
      listens: this.#hasBlock(READING_OPCODES),
      name,
      room: chosenRoom(room, this.options.url),
    };
    this.session = new Session(options, this.hats, mayConnect);
    this.motion.handleJoin(this.session.peer);
    if (this.#state !== undefined) this.setState(this.#state);
    for (const topic of this.#topics) this.session.takeQuestions(topic);
    const sharing = Object.keys(this.variables.blocks).map((name) => `${EXTENSION_ID}_${name}`);
    this.variables.handleJoin(this.session.peer, this.#hasBlock(sharing));
    return this.session;
  }

  #hasBlock(opcodes: string[]): boolean {
    return this.#turboWarp.vm.runtime.targets.some(({ blocks }) =>
      Object.values(blocks._blocks).some(({ opcode }) => opcodes.includes(opcode)),
    );
  }

  /** The green flag stops the project first, so every run starts from the same defaults. */
  #stop(): void {
    void this.leave(STOP_DRAIN_MS);
    this.sends.failures = undefined;
    this.sends = new Sends(this.hats.failure);
    this.#allHats.clear();
    this.motion.handleStop();
    this.options = {};
    this.#topics.clear();
    this.#state = undefined;
    this.#blockProblem = '';
  }
}
