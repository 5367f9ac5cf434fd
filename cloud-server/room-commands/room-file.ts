import * as v from 'valibot';
import { printableJson } from '../../common/printable.ts';
import { PROFILES } from '../core/profiles.ts';
import { judgeName, judgeValue, quote } from '../core/refusals.ts';
import type { Variables } from '../core/store.ts';
import type { Value } from '../core/wire.ts';

const FORMAT_VERSION = 1;
/** A file may hold whatever some profile accepts. */
const WIDEST = { ...PROFILES.host, acceptsExponents: true };

const RoomFile = v.object({
  version: v.optional(v.unknown(), FORMAT_VERSION),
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

/** Editors add a byte-order mark, and PowerShell's `>` writes UTF-16. */
function decode(bytes: Uint8Array): string {
  const mark = `${bytes[0]} ${bytes[1]}`;
  const encoding = mark === '255 254' ? 'utf-16le' : mark === '254 255' ? 'utf-16be' : 'utf-8';
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new Error('it is not UTF-8 text. Save it as UTF-8.');
  }
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Error(`it is not JSON (${(error as Error).message.replace(/[\p{C}\s]+/gu, ' ')}).`);
  }
}

function significantDigits(number: string): string {
  return number.replace(/e.*|\D/gi, '').replace(/^0+|(?<!0)0+$/g, '');
}

/** JSON.parse silently rounds a number with too many digits, so the text itself must be searched. */
function findRoundedNumber(json: string): string | undefined {
  return json
    .replace(/\\./g, '')
    .replace(/"[^"]*"/g, '')
    .match(/\d[\d.e+-]*/gi)
    ?.find((number) => significantDigits(number) !== significantDigits(`${Number(number)}`));
}

/** Throws a sentence that follows "Cannot import FILE: ". */
export function parseRoomFile(bytes: Uint8Array): Variables {
  const text = decode(bytes);
  const file = v.safeParse(RoomFile, parseJson(text));
  if (!file.success) throw new Error('it should look like {"variables": {"☁ score": "10"}}.');
  if (file.output.version !== FORMAT_VERSION && file.output.version !== `${FORMAT_VERSION}`)
    throw new Error(`this cloudpost reads only version ${FORMAT_VERSION} files.`);
  const entries = Object.entries(file.output.variables);
  if (entries.length > WIDEST.maxVariables) {
    throw new Error(`it has ${entries.length} variables, and a room holds ${WIDEST.maxVariables} at most.`);
  }
  for (const [name, value] of entries) {
    const refusal = judgeName(name, WIDEST) ?? judgeValue(name, value, WIDEST);
    if (refusal) throw new Error(refusal.reason);
  }
  const rounded = findRoundedNumber(text);
  if (rounded) throw new Error(`the number ${quote(rounded)} would lose digits. Put it in quotes.`);
  return new Map<string, Value>(entries);
}
