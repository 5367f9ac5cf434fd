import { compareBallots } from './ballot.ts';
import type { Branch } from './branch.ts';
import type { TableContext } from './context.ts';

/** Whether a member should follow that branch. One that follows a keeper now says how that is going. */
export function prefers<State, Move>(
  { peer, log }: TableContext<State, Move>,
  branch: Branch,
  { hasLostKeeper = false, isolated = log.isolated } = {},
): boolean {
  if (!log.promised || (hasLostKeeper && !log.head.isPlayer(peer.id))) return true;
  const order = compareBallots(branch, log.promised);
  // The candidate of our choice may have had to start an epoch.
  if (branch.epoch === log.promised.epoch || order === 0) return order >= 0;
  const own = log.branch;
  if (!own) return true;
  // Without a keeper, any branch will do that the same players may have gone on with.
  const isPlayedOn = branch.seated > 0 && !branch.isolated;
  if (hasLostKeeper && isPlayedOn && branch.wasShared && branch.moves >= own.moves) return true;
  return beats(branch, { ...own, isolated });
}

/** Decides between two epochs, whose terms say nothing of each other. */
function beats(a: Branch, b: Branch): boolean {
  if (a.seated > 0 !== b.seated > 0) return a.seated > 0;
  if (a.wasShared !== b.wasShared) return a.wasShared;
  if (a.isolated !== b.isolated) return b.isolated;
  return (a.moves - b.moves || a.seated - b.seated || compareBallots(a, b)) > 0;
}
