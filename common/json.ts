import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { plainText, quoted } from './printable.ts';

/** A double keeps any 15 digits. */
const ALWAYS_EXACT = /^[\d.]{1,15}$/;

/** Reads JSON that a person typed or saved, and refuses what it would change. Throws a clause: "it is not…". */
export function parseJson(source: string | Uint8Array): unknown {
  // trim() also drops a byte-order mark.
  const text = (typeof source === 'string' ? source : decode(source)).trim();
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new Error(`it is not JSON (${plainText((error as Error).message.replace(/\s+/g, ' '))}).`);
  }
  const rounded = findRoundedNumber(text);
  if (rounded) throw new Error(`the number ${quoted(rounded)} would lose digits. Put it in quotes.`);
  return value;
}

/** Editors add a byte-order mark, and PowerShell's `>` writes UTF-16. */
function decode(bytes: Uint8Array): string {
  try {
    return new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new Error('it is not UTF-8 text. Save it as UTF-8.');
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
    ?.find((number) => !ALWAYS_EXACT.test(number) && isRounded(number));
}

function isRounded(number: string): boolean {
  return !spellingsOf(number).map(significantDigits).includes(significantDigits(number));
}

/** C and PowerShell print a fraction to 17 digits, which is the same number as its shortest form. */
function spellingsOf(number: string): string[] {
  const value = Number(number);
  return Number.isInteger(value) ? [`${value}`] : [`${value}`, value.toPrecision(17)];
}
