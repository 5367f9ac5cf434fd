import { Messages } from '../actors/messages.ts';
import type { History } from '../history.ts';

/** Every send settles, a failure says what is known of its fate, and once faults stop none fails. */
export function checkSettlement(history: History): string[] {
  return (history.actor(Messages)?.sent ?? []).flatMap(({ from, to, outcome, mustSucceed }, serial) => {
    const which = `message ${serial} from ${from.label} to ${to.label}`;
    if (!outcome) return from.isDead ? [] : [`${which} never settled`];
    const { error } = outcome;
    if (error && !error.delivery) return [`${which} threw: ${error.message}`];
    return error && mustSucceed ? [`${which} failed with no excuse: ${error.message}`] : [];
  });
}
