import { Box, Transform } from 'ink';
import type { ReactNode } from 'react';
import type { Size } from './screen.ts';
import { cut, faint, plain, type Spans, strong, toAnsi, widthOf } from './spans.ts';

/**
 * All text reaches the screen through here, which makes it plain and cuts it to fit. It goes in as a
 * transform, since Ink keeps every text that it has measured for ever, and ours keeps changing.
 */
export function Lines({
  lines,
  width,
  height = lines.length,
}: {
  lines: readonly Spans[];
  width: number;
  height?: number;
}) {
  const rows = Array.from({ length: Math.max(0, height) }, (_, row) => cut(lines[row] ?? [], width));
  if (rows.length === 0) return null;
  return (
    <Box width={width} height={height} flexShrink={0}>
      <Transform
        transform={(_, row) => toAnsi(rows[row] ?? [])}
        accessibilityLabel={rows.map(plain).join('\n')}
      >
        {rows.map(() => ' ').join('\n')}
      </Transform>
    </Box>
  );
}

interface PanelProps extends Size {
  title: string;
  /** Shown at the right end of the rule, if there is room. */
  note?: Spans;
  lines: readonly Spans[];
}

/** A titled rule, and under it as many lines as fit. */
export function Panel({ title, note = [], lines, width, height }: PanelProps): ReactNode {
  const start = [faint('─ '), strong(title), ' '];
  const fits = note.length > 0 && widthOf(start) + widthOf(note) + 4 <= width;
  const end = fits ? [' ', ...note, faint(' ─')] : [];
  const rule = [...start, faint('─'.repeat(Math.max(0, width - widthOf(start) - widthOf(end)))), ...end];
  return <Lines lines={[rule, ...lines.map((line) => [' ', ...line])]} width={width} height={height} />;
}

export function Column({ children }: { children: ReactNode }): ReactNode {
  return (
    <Box flexDirection="column" flexShrink={0}>
      {children}
    </Box>
  );
}

export const GAP = 2;

export function Row({ children }: { children: ReactNode }): ReactNode {
  return (
    <Box columnGap={GAP} flexShrink={0}>
      {children}
    </Box>
  );
}
