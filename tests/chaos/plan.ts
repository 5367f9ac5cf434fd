import type { Faults } from '../../cloud-server/core/cloud.ts';
import type { LinkName, ProfileName } from '../../peer/index.ts';
import { pick, seededRandom } from '../sim/random.ts';

export interface Plan {
  seed: number;
  link: LinkName;
  profile: ProfileName;
  secret?: string;
  peers: number;
  faults: Faults;
  /** Whether earlier peers leave their frames in the variables. */
  hasLeftovers: boolean;
  stormMs: number;
  sendsPerSecond: number;
  incidentsPerSecond: number;
}

export const NO_FAULTS = { loss: 0, repeat: 0, damage: 0, reorder: 0, drop: 0, stall: 0, missingSnapshot: 0 };
const WORST = {
  loss: 0.3,
  repeat: 0.5,
  damage: 0.15,
  reorder: 0.3,
  drop: 0.02,
  stall: 0.01,
  missingSnapshot: 1,
};

/** The seed chooses which faults there are, and how bad each one is. Odd seeds use the classic link. */
export function planFor(seed: number): Plan {
  const random = seededRandom(seed ^ 0x5eed);
  const faults: Faults = {};
  for (const [fault, worst] of Object.entries(WORST)) faults[fault] = random() < 0.6 ? random() * worst : 0;
  const delayMs = pick([1, 30, 100, 100, 100, 100, 300, 800], random);
  const link = seed % 2 ? 'classic' : 'lanes';
  return {
    seed,
    link,
    profile: random() < 0.2 ? 'turbowarp' : 'scratch',
    secret: link === 'lanes' && random() < 0.15 ? 'open sesame' : undefined,
    peers: 2 + Math.floor(15 * random() ** 2.5),
    faults: { ...faults, delayMs, jitterMs: 0.4 * delayMs },
    hasLeftovers: random() < 0.3,
    stormMs: 10_000 + 25_000 * random(),
    sendsPerSecond: (link === 'classic' ? 1.5 : 5) * (0.2 + random()),
    incidentsPerSecond: 0.4 * random(),
  };
}
