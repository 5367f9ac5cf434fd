/** Control characters, line breaks, and the invisible marks that reverse the text around them. */
const UNSAFE = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;

/** Makes any text safe to draw: it stays on its line and cannot command the terminal. */
export function plainText(text: string): string {
  return text.replace(UNSAFE, '\ufffd');
}

/** JSON that parses to the same value, but is as safe to print as `plainText`. */
export function jsonLine(value: unknown): string {
  const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return `${JSON.stringify(value).replace(UNSAFE, escaped)}\n`;
}

export function oneLine(text: string): string {
  return `${plainText(text.trim().replace(/\s*\n\s*/g, ' '))}\n`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count.toLocaleString('en')} ${count === 1 ? noun : plural}`;
}

export function duration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  return ms < 60_000 ? `${(ms / 1000).toFixed(1)} s` : `${minutesAndSeconds(ms)} min`;
}

/** Rounds up, so that a countdown shows 0:00 only when it has run out. */
export function minutesAndSeconds(ms: number): string {
  const seconds = Math.max(0, Math.ceil(ms / 1000));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
}
