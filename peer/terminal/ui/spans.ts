import chalk, { type ChalkInstance } from 'chalk';
import { plainText } from '../../../common/printable.ts';

/** A run of text in one style. Everything that we draw is one column to a character. */
export type Span = string | { readonly text: string; readonly style: ChalkInstance };
export type Spans = readonly Span[];

const styled =
  (style: ChalkInstance) =>
  (text: string): Span => ({ text, style });

// The terminal's own sixteen colours, so that its theme keeps them readable.
export const faint = styled(chalk.gray);
export const strong = styled(chalk.bold);
export const own = styled(chalk.cyan);
export const other = styled(chalk.magenta);
export const good = styled(chalk.green);
export const busy = styled(chalk.yellow);
export const bad = styled(chalk.red);
export const chosen = styled(chalk.cyan.inverse.bold);
export const urgent = styled(chalk.yellow.inverse.bold);
export const alarm = styled(chalk.red.inverse.bold);
export const go = styled(chalk.green.inverse.bold);

const textOf = (span: Span): string => (typeof span === 'string' ? span : span.text);

export const plain = (spans: Spans): string => plainText(spans.map(textOf).join(''));

export const widthOf = (spans: Spans): number => spans.reduce((sum, span) => sum + textOf(span).length, 0);

/** Cuts, with an ellipsis, whatever passes the width. */
export function cut(spans: Spans, width: number): Spans {
  if (widthOf(spans) <= width) return spans;
  const kept: Span[] = [];
  let room = width;
  for (const span of spans) {
    if (room <= 0) break;
    const whole = textOf(span);
    const text = whole.length < room ? whole : `${whole.slice(0, room - 1)}…`;
    kept.push(typeof span === 'string' ? text : { ...span, text });
    room -= text.length;
  }
  return kept;
}

export function padded(spans: Spans, width: number): Spans {
  return [...cut(spans, width), ' '.repeat(Math.max(0, width - widthOf(spans)))];
}

export function centred(spans: Spans, width: number): Spans {
  return padded([' '.repeat(Math.max(0, (width - widthOf(spans)) >> 1)), ...spans], width);
}

/** Puts one part at each end. When both do not fit, the left one is cut. */
export function spread(left: Spans, right: Spans, width: number): Spans {
  return [...padded(left, Math.max(0, width - widthOf(right) - 1)), ' ', ...right];
}

export function joined(parts: readonly Spans[], separator: Span): Spans {
  return parts.flatMap((part, index) => (index === 0 ? part : [separator, ...part]));
}

export function wrapped(text: string, width: number): string[] {
  const most = Math.max(1, width);
  return (text.match(new RegExp(`\\S.{0,${most - 1}}(?=\\s|$)|\\S{${most}}`, 'gs')) ?? []).map((line) =>
    line.trim(),
  );
}

export function toAnsi(spans: Spans): string {
  return spans
    .map((span) => (typeof span === 'string' ? plainText(span) : span.style(plainText(span.text))))
    .join('');
}
