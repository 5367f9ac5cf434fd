import { runTab, type ScreenFlags } from '../ui/run-tab.ts';
import { WazzupTab } from './wazzup-tab.tsx';

export function wazzup(flags: ScreenFlags): Promise<void> {
  return runTab(flags, (context) => new WazzupTab(context), { listens: true });
}
