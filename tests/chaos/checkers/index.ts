import type { History } from '../history.ts';
import { checkAgreement } from './agreement.ts';
import { checkBroadcastOutcomes, checkBroadcastsArrive } from './broadcasts.ts';
import { checkClocksAgree, checkClocksRunForwards } from './clocks.ts';
import { checkDelivery } from './delivery.ts';
import { checkGhosts } from './ghosts.ts';
import { checkGrace, checkOutagesAreWaitedOut } from './grace.ts';
import { checkLimits } from './limits.ts';
import { checkLastPoses, checkPoses } from './motion.ts';
import { checkSettlement } from './settlement.ts';
import { checkLastStates, checkStateOrder } from './states.ts';
import { checkMoves, checkResolvedMoves, checkTablesAgree } from './tables.ts';
import { checkDeletions, checkOneWinner, checkVariablesAgree } from './variables.ts';

/** Returns a sentence for each broken promise. */
export type Checker = (history: History) => string[];

/** What must never happen. */
const SAFETY: Checker[] = [
  checkDelivery,
  checkBroadcastOutcomes,
  checkGhosts,
  checkGrace,
  checkOutagesAreWaitedOut,
  checkLimits,
  checkStateOrder,
  checkPoses,
  checkClocksRunForwards,
  checkMoves,
  checkOneWinner,
  checkDeletions,
];

/** What must come true once faults stop. A run waits for these. */
const LIVENESS: Checker[] = [
  checkSettlement,
  checkBroadcastsArrive,
  checkAgreement,
  checkLastStates,
  checkLastPoses,
  checkClocksAgree,
  checkTablesAgree,
  checkResolvedMoves,
  checkVariablesAgree,
];

const RECOVERY_LIMIT_MS = 300_000;
/** A crowd's backlog goes through the one lock, and each frame takes several times the link's delay. */
const CLASSIC_RECOVERY_DELAYS_A_PEER = 75;

/** If the limit passes, `findFaults` will say what is wrong. */
export async function waitForCalm(history: History, delayMs = 0) {
  const { world } = history;
  const crowdMs =
    world.link === 'classic' ? CLASSIC_RECOVERY_DELAYS_A_PEER * delayMs * history.living.length : 0;
  const untilMs = world.nowMs + Math.max(RECOVERY_LIMIT_MS, crowdMs);
  while (LIVENESS.some((check) => check(history).length > 0) && world.nowMs < untilMs) await world.run(1000);
}

export const findFaults = (history: History) => [...SAFETY, ...LIVENESS].flatMap((check) => check(history));
