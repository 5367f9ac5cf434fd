/** Controls, and marks that turn text around. JSON escapes only the first 32. */
const UNPRINTABLE = /(?!\n)[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;

function escapeUnit(unit: string): string {
  return `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** JSON with the same meaning, and nothing in it that a terminal would act on. */
export function printableJson(json: string): string {
  return json.replace(UNPRINTABLE, (character) => character.split('').map(escapeUnit).join(''));
}
