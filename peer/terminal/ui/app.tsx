import { useInput, useStdout } from 'ink';
import { type ReactNode, useEffect, useReducer } from 'react';
import type { Clock } from '../../runtimes/runtime.ts';
import { keysOf } from './keys.ts';
import { Column, Lines } from './panel.tsx';
import type { Hint, Redraws, Screen, Size } from './screen.ts';
import { faint, joined, type Spans, strong, widthOf, wrapped } from './spans.ts';

const SMALLEST: Size = { width: 50, height: 16 };
/** Drawing holds up the peer's own work, so changes are gathered for this long. */
const GATHER_MS = 70;
/** For countdowns and highlights, which change without any event. */
const TICK_MS = 250;

export interface AppProps {
  screen: Screen;
  redraws: Redraws;
  clock: Clock;
  quit(): void;
}

/** Fills the terminal with a screen and a line of its keys. */
export function App({ screen, redraws, clock, quit }: AppProps): ReactNode {
  const { stdout } = useStdout();
  const [, redraw] = useReducer((count: number) => count + 1, 0);

  useEffect(() => {
    let drawnAtMs = -Infinity;
    let cancel = clock.after(TICK_MS, draw);
    function draw() {
      drawnAtMs = clock.now();
      redraw();
      cancel = clock.after(TICK_MS, draw);
    }
    redraws.listener = (isUrgent) => {
      cancel();
      if (isUrgent) draw();
      else cancel = clock.after(Math.max(0, drawnAtMs + GATHER_MS - clock.now()), draw);
    };
    stdout.on('resize', redraw);
    return () => {
      cancel();
      redraws.listener = undefined;
      stdout.off('resize', redraw);
    };
  }, [redraws, clock, stdout]);

  useInput((input, key) => {
    for (const name of keysOf(input, key)) {
      if (name === 'ctrl-c' || name === 'ctrl-d') return quit();
      screen.press(name);
    }
    redraw();
  });

  const width = stdout.columns || 80;
  const height = stdout.rows || 24;
  if (width < SMALLEST.width || height < SMALLEST.height) {
    const advice = `Make this window at least ${SMALLEST.width} by ${SMALLEST.height}, or quit with Ctrl-C.`;
    return <Lines lines={wrapped(advice, width).map((line) => [line])} width={width} height={height} />;
  }
  return (
    <Column>
      {screen.draw({ width, height: height - 1 })}
      <Lines lines={[hintLine(screen.hints(), width)]} width={width} />
    </Column>
  );
}

/** Leaves out the least useful keys until the rest fit. The way out always stays. */
function hintLine(hints: Hint[], width: number): Spans {
  const parts = [...hints, ['^C', 'quit'] as const].map(([key, action]) => [
    strong(key),
    faint(` ${action}`),
  ]);
  const line = [' ', ...joined(parts, '  ')];
  return widthOf(line) <= width || hints.length === 0 ? line : hintLine(hints.slice(0, -1), width);
}
