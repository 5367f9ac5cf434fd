import { MAX_NUMBERS } from '../../../protocol/motion/pose.ts';
import type { Peer, User } from '../../browser.ts';
import { checkPose } from '../../games/motion/check-pose.ts';
import { sharedMotion } from '../../games/motion/shared-motion.ts';
import type { Pose, PoseUpdate } from '../../games/motion/types.ts';
import type { Block } from './blocks.ts';
import type { Target, Thread } from './turbowarp.ts';

const NUMBER_NAMES = Array.from({ length: MAX_NUMBERS }, (_, at) => `number ${at + 1}`);

export const MOTION_MENUS = { POSE: ['x', 'y', 'direction', 'costume', ...NUMBER_NAMES], SLOT: NUMBER_NAMES };
export const MOTION_DEFAULTS = { X: '0', Y: '0', DIRECTION: '90', COSTUME: '1', AMOUNT: '0' };

const targetOf = (thread: Thread): Target => (thread as { target: Target }).target;

/** The blocks that share a project's position, and show the other players'. */
export class Motion {
  readonly #findUser: (typed: string) => User | undefined;
  #peer: Peer | undefined;
  /** Kept for the next join. */
  #pose: Pose | undefined;
  #numbers: readonly number[] = [];
  #isTeleporting = false;
  /** By the block that had it, so that another block in the same loop does not wipe it. */
  readonly #problems = new Map<string, string>();

  /** The keys are opcodes, which saved projects hold: never rename one. */
  readonly blocks: Record<string, Block> = {
    shareMyPosition: {
      type: 'command',
      text: 'share my position',
      run: (_, thread) => {
        const { x, y, direction, currentCostume } = targetOf(thread);
        this.#share({ x, y, direction, costume: currentCostume + 1 });
      },
    },
    sharePosition: {
      type: 'command',
      text: 'share my position x: [X] y: [Y] direction: [DIRECTION] costume: [COSTUME]',
      run: ({ X, Y, DIRECTION, COSTUME }) =>
        this.#share({
          x: Number(X),
          y: Number(Y),
          direction: Number(DIRECTION),
          costume: Math.round(Number(COSTUME)),
        }),
    },
    setMyNumber: {
      type: 'command',
      text: 'set my [SLOT] to [AMOUNT]',
      run: ({ SLOT, AMOUNT }) => this.#setNumber(SLOT, Math.round(Number(AMOUNT))),
    },
    teleport: {
      type: 'command',
      text: 'my next position is a teleport',
      run: () => {
        this.#isTeleporting = true;
      },
    },
    hasPosition: {
      type: 'Boolean',
      text: '[USER] has a position?',
      run: ({ USER }) => this.#poseOf(USER) !== undefined,
    },
    moveLike: {
      type: 'command',
      text: 'move like [USER]',
      run: ({ USER }, thread) => {
        const [pose, target] = [this.#poseOf(USER), targetOf(thread)];
        if (!pose || target.isStage) return;
        target.setXY(pose.x, pose.y);
        target.setDirection(pose.direction);
        target.setCostume(pose.costume - 1);
      },
    },
    poseOf: {
      type: 'reporter',
      text: '[POSE] of player [USER]',
      run: ({ POSE, USER }) => {
        const pose = this.#poseOf(USER);
        if (!pose) return '';
        return (
          [pose.x, pose.y, pose.direction, pose.costume, ...pose.numbers][MOTION_MENUS.POSE.indexOf(POSE)] ??
          0
        );
      },
    },
    positionProblem: {
      type: 'reporter',
      text: 'position problem',
      run: () => [...this.#problems.values()].at(-1) ?? '',
    },
  };

  constructor(findUser: (typed: string) => User | undefined) {
    this.#findUser = findUser;
  }

  handleJoin(peer: Peer): void {
    this.#peer = peer;
    if (this.#pose) sharedMotion(peer).set(this.#pose);
  }

  handleStop(): void {
    this.#peer = undefined;
    this.#pose = undefined;
    this.#numbers = [];
    this.#isTeleporting = false;
    this.#problems.clear();
  }

  #share(update: PoseUpdate): void {
    this.#try('position', () => {
      this.#pose = checkPose({ ...update, numbers: this.#numbers });
      if (this.#peer) sharedMotion(this.#peer).set({ ...this.#pose, teleport: this.#isTeleporting });
      this.#isTeleporting = false;
    });
  }

  /** It goes with the next position, so that a new level and the place in it arrive together. */
  #setNumber(name: string, amount: number): void {
    const slot = NUMBER_NAMES.indexOf(name);
    const length = Math.max(this.#numbers.length, slot + 1);
    const numbers = Array.from({ length }, (_, at) => (at === slot ? amount : (this.#numbers[at] ?? 0)));
    this.#try(name, () => {
      this.#numbers = checkPose({ x: 0, y: 0, numbers }).numbers;
    });
  }

  #poseOf(typed: string): Pose | undefined {
    const user = this.#findUser(typed);
    return user && this.#peer && sharedMotion(this.#peer).get(user.id);
  }

  /** Blocks have no way to catch an error. */
  #try(what: string, action: () => void): void {
    this.#problems.delete(what);
    try {
      action();
    } catch (error) {
      this.#problems.set(what, (error as Error).message);
    }
  }
}
