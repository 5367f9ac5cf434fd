import * as v from 'valibot';
import { parseJson } from '../../common/json.ts';
import { printableJson } from '../../common/printable.ts';
import { PROFILES } from '../core/profiles.ts';
import { checkName, checkValue } from '../core/refusals.ts';
import type { Variables } from '../core/store.ts';
import type { Value } from '../core/wire.ts';

const FORMAT_VERSION = 1;
/** A file may hold whatever some profile accepts. */
const WIDEST = { ...PROFILES.host, acceptsExponents: true };

const RoomFile = v.object({
  version: v.optional(v.unknown(), FORMAT_VERSION),
  room: v.nullish(v.union([v.string(), v.number()])),
  // Not v.record, which silently leaves out names such as "constructor".
  variables: v.custom<object>(
    (input) => typeof input === 'object' && input !== null && !Array.isArray(input),
  ),
});

export function formatRoomFile(room: string, variables: Variables): string {
  const json = JSON.stringify(
    { version: FORMAT_VERSION, room, variables: Object.fromEntries(variables) },
    null,
    2,
  );
  return `${printableJson(json)}\n`;
}

/** Throws a sentence that follows "Cannot import FILE: ". */
export function parseRoomFile(bytes: Uint8Array): { room: string | undefined; variables: Variables } {
  const file = v.safeParse(RoomFile, parseJson(bytes));
  if (!file.success) throw new Error('it should look like {"variables": {"☁ score": "10"}}.');
  if (file.output.version !== FORMAT_VERSION && file.output.version !== `${FORMAT_VERSION}`)
    throw new Error(`this cloudpost reads only version ${FORMAT_VERSION} files.`);
  const entries = Object.entries(file.output.variables);
  if (entries.length > WIDEST.maxVariables) {
    throw new Error(`it has ${entries.length} variables, and a room holds ${WIDEST.maxVariables} at most.`);
  }
  for (const [name, value] of entries) {
    const refusal = checkName(name, WIDEST) ?? checkValue(name, value, WIDEST);
    if (refusal) throw new Error(refusal.reason);
  }
  return { room: file.output.room?.toString().trim(), variables: new Map<string, Value>(entries) };
}
