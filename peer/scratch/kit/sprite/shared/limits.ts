import { MAX_NAME_BYTES } from '../../../../../protocol/variables/limits.ts';

/** Blocks can set no more than this. They hold and show all that the library allows. */
export const MAX_SHARED = 1000;
export const MAX_NAME_LETTERS = MAX_NAME_BYTES;
export const MAX_VALUE_LETTERS = 1000;
export const MAX_CLAIMS = 1000;
