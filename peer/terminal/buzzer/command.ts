import type { BuzzerOptions } from '../../games/index.ts';
import { BOT_NAMES } from '../bot-names.ts';
import { peerFromFlags, sayGoodbye } from '../session.ts';
import { runTab, type ScreenFlags } from '../ui/run-tab.ts';
import type { BotPeers } from './bot-players.ts';
import { BuzzerTab } from './buzzer-tab.tsx';

export function buzzer(flags: ScreenFlags & BuzzerOptions & { bots?: number }): Promise<void> {
  const { table, spectate, bots } = flags;
  const botPeers: BotPeers = {
    get: (index) =>
      index < BOT_NAMES.length ? peerFromFlags({ ...flags, name: BOT_NAMES[index] }) : undefined,
    release: sayGoodbye,
  };
  return runTab(flags, (context) => new BuzzerTab(context, { table, spectate, bots, botPeers }));
}
