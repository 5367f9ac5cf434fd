import { MOTION_KINDS } from '../motion/records.ts';
import { VARIABLE_KINDS } from '../variables/records.ts';

/** The kinds that only some programs use. A feature's part registers its own, and `watch` registers them all. */
export const OPTIONAL_KINDS = [...VARIABLE_KINDS, ...MOTION_KINDS] as const;
