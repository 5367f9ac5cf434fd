import { type Value, variable } from '../../language/index.ts';
import { table } from '../table.ts';

export const wishRow = variable('wish row');
/** Our claims that are not settled yet, oldest first. */
export const wishes = table('wish', wishRow, ['key', 'name', 'value']);
export const wish = wishes.fields;
/** Our sets and deletes that have no version yet, oldest first. */
export const draftRow = variable('draft row');
export const drafts = table('draft', draftRow, ['key', 'name', 'kind', 'value']);
export const draft = drafts.fields;
export const isDrafted = (key: Value) => draft.key.all.contains(key);
