import crc32 from 'crc-32';
import type { LinkName } from '../../peer/index.ts';
import type { Faults, Network, ServerProfile } from '../../simulator/index.ts';
import { pick, seededRandom } from '../sim/random.ts';
import type { ActorClass } from './actors/actor.ts';
import { ACTORS } from './actors/index.ts';

export interface Conditions {
  seed: number;
  link: LinkName;
  profile: ServerProfile;
  secret?: string;
  peers: number;
  faults: Faults;
  network: Network;
  /** Whether earlier peers leave their frames in the variables. */
  hasLeftovers: boolean;
  stormMs: number;
  sendsPerSecond: number;
  incidentsPerSecond: number;
}

export interface Plan extends Conditions {
  actors: ActorClass[];
  /** How many lanes one peer, and every other project, reads, if not all. */
  fewLanes?: number;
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
function conditionsFor(seed: number): Conditions {
  const random = seededRandom(seed ^ 0x5eed);
  const faults: Faults = {};
  for (const [fault, worst] of Object.entries(WORST)) faults[fault] = random() < 0.6 ? random() * worst : 0;
  const delayMs = pick([1, 30, 100, 100, 100, 100, 300, 800], random);
  const link = seed % 2 ? 'classic' : 'lanes';
  return {
    seed,
    link,
    profile: pick(['scratch', 'scratch', 'scratch', 'scratch', 'turbowarp', 'host'] as const, random),
    secret: link === 'lanes' && random() < 0.5 ? 'open sesame' : undefined,
    peers: Math.floor(random() < 0.08 ? 17 + 24 * random() ** 2 : 2 + 15 * random() ** 2.5),
    faults: { ...faults, delayMs, jitterMs: 0.4 * delayMs },
    network: random() < 0.3 ? { burstMs: 2000 * random(), burstGapMs: 8000 } : {},
    hasLeftovers: random() < 0.3,
    stormMs: 10_000 + 25_000 * random(),
    sendsPerSecond: (link === 'classic' ? 1.5 : 5) * (0.2 + random()),
    incidentsPerSecond: 0.4 * random(),
  };
}

export function planFor(seed: number): Plan {
  const conditions = conditionsFor(seed);
  // Each has dice of its own, so that a new actor changes only the runs that it takes part in.
  const isCast = (Class: ActorClass) =>
    seededRandom(crc32.str(`${Class.name} ${seed}`))() < Class.chance(conditions);
  const actors = ACTORS.filter(isCast);
  return { ...conditions, actors, fewLanes: seed % 6 === 0 ? 1 + ((seed / 6) % 8) : undefined };
}

export const summarize = ({ peers, link, profile, secret, actors }: Plan) =>
  [`${peers} peers`, link, profile, ...(secret ? ['private'] : []), ...actors.map(({ name }) => name)].join(
    ', ',
  );
