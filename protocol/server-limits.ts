import { PROFILES, type Profile, type ProfileName } from './limits.ts';

/** What our own server says of itself, to a client that asks. */
export interface ServerLimits {
  maxVariables: number;
  maxValueLength: number;
  /** Whether it passes on only each variable's newest value, as TurboWarp does. */
  mergesWrites: boolean;
}

/** Scratch states nothing, but is known by its address. */
export const SCRATCH_LIMITS: ServerLimits = {
  maxVariables: PROFILES.scratch.variables,
  maxValueLength: PROFILES.scratch.valueDigits,
  mergesWrites: false,
};

/** The limits to keep to on a server that has stated its own. `chosen` is the profile that the user gave, if any. */
export function profileFor(chosen: ProfileName | undefined, limits: ServerLimits): Profile {
  const { scratch, turbowarp } = PROFILES;
  const { maxVariables, maxValueLength, mergesWrites } = limits;
  const isLikeScratch = maxVariables <= scratch.variables && maxValueLength <= scratch.valueDigits;
  // Where writes are merged a crowd adds lanes, and an older peer on its default profile could then not join.
  if (chosen === 'scratch' || isLikeScratch || (mergesWrites && !chosen)) return scratch;
  return {
    ...turbowarp,
    variables: Math.min(maxVariables, turbowarp.variables),
    valueDigits: Math.max(scratch.valueDigits, Math.min(maxValueLength, turbowarp.valueDigits)),
    ...(!mergesWrites && { passesEveryWrite: true, writersPerVariable: scratch.writersPerVariable }),
  };
}

/** What to tell a user whose profile asks for more than the server allows. */
export function explainMismatch(chosen: ProfileName | undefined, limits: ServerLimits): string | undefined {
  const { maxVariables, maxValueLength } = limits;
  const { variables, valueDigits } = PROFILES.turbowarp;
  if (chosen !== 'turbowarp' || (maxVariables >= variables && maxValueLength >= valueDigits))
    return undefined;
  return `This server allows only ${maxVariables} variables of ${maxValueLength} digits, which is less than the turbowarp profile. We are keeping to the server's limits. Leave the profile out.`;
}
