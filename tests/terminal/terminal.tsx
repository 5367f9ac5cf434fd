import chalk from 'chalk';
import { render } from 'ink-testing-library';
import { act } from 'react';
import { expect, onTestFinished, vi } from 'vitest';
import { App } from '../../peer/terminal/ui/app.tsx';
import { PeerScreen, type TabMaker } from '../../peer/terminal/ui/peer-screen.tsx';
import { Redraws, type Screen } from '../../peer/terminal/ui/screen.ts';
import type { World } from '../sim/world.ts';

Object.assign(globalThis, { IS_REACT_ACT_ENVIRONMENT: true });
chalk.level = 0;

export const [UP, DOWN, RIGHT, LEFT] = ['\x1b[A', '\x1b[B', '\x1b[C', '\x1b[D'];
export const ENTER = '\r';
export const ESCAPE = '\x1b';

/** Runs simulated time, and draws each screen once at the end. */
export async function pass(run: () => Promise<unknown>) {
  await act(async () => void (await run()));
}

/** Shows a screen in an 80 by 24 terminal that runs on the world's clock. */
export function mount(world: World, screen: Screen, redraws: Redraws) {
  const quit = vi.fn();
  let ink;
  act(() => {
    ink = render(<App screen={screen} redraws={redraws} clock={world.clock} quit={quit} />);
  });
  onTestFinished(() => act(() => ink.unmount()));
  const terminal = {
    quit,
    text: (): string => ink.lastFrame(),
    resize(columns: number, rows: number) {
      Object.defineProperty(ink.stdout, 'columns', { value: columns, configurable: true });
      ink.stdout.rows = rows;
      act(() => void ink.stdout.emit('resize'));
    },
    async press(...keys: string[]) {
      for (const key of keys) {
        await act(async () => {
          ink.stdin.write(key);
          // Ink waits a turn of the event loop to tell Escape from the start of an arrow key.
          await new Promise(setImmediate);
        });
      }
    },
    async shows(pattern: RegExp | string, { stepMs = 700, limitMs = 30_000 } = {}) {
      const isShown = () =>
        typeof pattern === 'string' ? terminal.text().includes(pattern) : pattern.test(terminal.text());
      for (const endMs = world.nowMs + limitMs; !isShown() && world.nowMs < endMs; )
        await pass(() => world.run(stepMs));
      expect(terminal.text()).toMatch(pattern);
    },
    /** Checks, at each size, that the screen fills the terminal exactly and keeps what matters. */
    expectToFit(...essentials: (string | RegExp)[]) {
      for (const [columns, rows] of [
        [50, 16],
        [132, 40],
        [80, 24],
      ]) {
        terminal.resize(columns, rows);
        const lines = terminal.text().split('\n');
        expect(lines).toHaveLength(rows);
        expect(Math.max(...lines.map((line) => line.length))).toBeLessThanOrEqual(columns);
        for (const essential of [...essentials, '^C quit']) expect(terminal.text()).toMatch(essential);
      }
    },
  };
  terminal.resize(80, 24);
  return terminal;
}

/** A new peer in the world, joined, with one tab on its screen. */
export async function openTab(world: World, name: string, makeTab: TabMaker, options = {}) {
  const node = world.add(name, { resumeKey: name });
  const redraws = new Redraws();
  const screen = new PeerScreen(node.peer, redraws, options);
  await pass(() => world.settle(screen.join(makeTab)));
  return { ...mount(world, screen, redraws), node, screen };
}
