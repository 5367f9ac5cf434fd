import { runTab, type ScreenFlags } from '../ui/run-tab.ts';
import type { CheckersFlags } from './bot-command.ts';
import { CheckersTab } from './checkers-tab.tsx';

export function checkers(flags: ScreenFlags & CheckersFlags): Promise<void> {
  const options = { invite: flags.invite, turnMs: flags.turn && flags.turn * 1000 };
  return runTab(flags, (context) => new CheckersTab(context, options));
}
