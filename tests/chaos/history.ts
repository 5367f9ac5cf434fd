import type { CloudpostError, Data } from '../../peer/index.ts';
import type { User } from '../../protocol/user.ts';
import type { Machine, World } from '../sim/world.ts';
import type { Plan } from './plan.ts';

export interface Sent {
  from: Machine;
  to: Machine;
  data: Data;
  isRequest: boolean;
  /** Made after the faults had stopped. */
  isFresh: boolean;
  outcome?: { atMs: number; error?: CloudpostError; answer?: Data };
}

/** Everything that the peers of one run told their applications. The checkers see nothing else. */
export class History {
  readonly sent: Sent[] = [];
  readonly received: { by: Machine; from: User; data: Data; atMs: number }[] = [];
  readonly listings: { by: Machine; user: User; atMs: number }[] = [];
  readonly states: { by: Machine; from: User; serial: number }[] = [];
  readonly lastStateSet = new Map<Machine, number>();
  readonly endedAtMs = new Map<Machine, number>();
  readonly pausedUntilMs = new Map<Machine, number[]>();
  stormStartMs = 0;
  readonly incidents: string[] = [];

  constructor(
    readonly plan: Plan,
    readonly world: World,
  ) {}

  get living(): Machine[] {
    return this.world.machines.filter((machine) => !this.endedAtMs.has(machine));
  }

  machineOf(user: User): Machine | undefined {
    return this.world.machines.find(({ peer }) => peer.id === user.id);
  }
}

export const label = ({ peer }: Machine) => `${peer.name}/${peer.id.slice(0, 4)}`;
