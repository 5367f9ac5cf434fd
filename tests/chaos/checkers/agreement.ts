import { listsAgree } from '../../sim/world.ts';
import { type History, label } from '../history.ts';

/** Once faults stop, each survivor lists exactly the others. */
export function checkAgreement({ living }: History): string[] {
  if (listsAgree(living)) return [];
  const lists = living.map((machine) => `${label(machine)}: ${machine.peer.users.map(({ name }) => name)}`);
  return [`the lists disagree: ${lists.join('; ')}`];
}
