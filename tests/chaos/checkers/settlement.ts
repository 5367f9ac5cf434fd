import { CloudpostError } from '../../../peer/index.ts';
import { type History, label } from '../history.ts';

/** Every send settles, a failure says what is known of its fate, and once faults stop none fails. */
export function checkSettlement({ sent }: History): string[] {
  return sent.flatMap(({ from, to, outcome, isFresh }, serial) => {
    const which = `message ${serial} from ${label(from)} to ${label(to)}`;
    if (!outcome) return from.isDead ? [] : [`${which} never settled`];
    const { error } = outcome;
    if (error && !(error instanceof CloudpostError && error.delivery)) return [`${which} threw ${error}`];
    return error && isFresh ? [`${which} failed after healing: ${error.code}`] : [];
  });
}
