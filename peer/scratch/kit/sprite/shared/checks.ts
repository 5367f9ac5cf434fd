import {
  above,
  and,
  asText,
  define,
  equals,
  length,
  not,
  or,
  type Reporter,
  stopIf,
  variable,
} from '../../language/index.ts';
import { warn } from '../hints.ts';
import { MAX_NAME_LETTERS, MAX_SHARED, MAX_VALUE_LETTERS } from './limits.ts';
import { isSet } from './store.ts';

export const allowed = variable('change allowed', 'sprite', 'no');
export const checkChange = define(
  'check the size of (name) and (value) as variable number (number)',
  'Sets "change allowed", and gives a hint if it is not.',
  (name, value, number) => {
    const refuseIf = (condition: Reporter, why: string): void => stopIf(condition, () => warn(why));
    allowed.set('no');
    refuseIf(
      or(equals(length(name), 0), above(length(name), MAX_NAME_LETTERS)),
      `A shared variable needs a name of 1 to ${MAX_NAME_LETTERS} letters.`,
    );
    refuseIf(
      above(length(value), MAX_VALUE_LETTERS),
      `A shared variable can hold only ${MAX_VALUE_LETTERS} letters.`,
    );
    refuseIf(
      and(above(number, MAX_SHARED), not(isSet(asText(name)))),
      `There are ${MAX_SHARED} shared variables already. Delete some first.`,
    );
    allowed.set('yes');
  },
);
