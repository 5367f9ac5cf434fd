/** Control characters, line breaks, halves of a pair, and the marks that reverse the text around them. */
const UNPRINTABLE = /[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;

/** Anyone's text, made safe to show: it stays on its line, and cannot command a terminal. */
export function plainText(text: string, maxLength = Infinity): string {
  const short = text.length > maxLength ? `${text.slice(0, maxLength)}…` : text;
  return short.replace(UNPRINTABLE, '\ufffd');
}

export function unicodeEscape(unit: string): string {
  return `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** JSON with the same meaning that is as safe to show. A line break in JSON can only be its layout. */
export function printableJson(json: string): string {
  return json.replace(UNPRINTABLE, (unit) => (unit === '\n' ? unit : unicodeEscape(unit)));
}

/** Shows what somebody typed, in quotes and cut short. */
export function quoted(value: unknown, maxLength = 60): string {
  const text = String(value);
  return printableJson(JSON.stringify(text.length > maxLength ? `${text.slice(0, maxLength)}…` : text));
}
