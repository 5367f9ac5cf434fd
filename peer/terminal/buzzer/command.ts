import type { BuzzerOptions } from '../../games/index.ts';
import { BOT_NAMES } from '../bot-names.ts';
import { peerFromFlags, sayGoodbye } from '../session.ts';
import { runTab, type ScreenFlags } from '../ui/run-tab.ts';
import type { BotPeers } from './bot-players.ts';
import { BuzzerTab } from './buzzer-tab.tsx';

/** Each bot has a resume key of its own, or a later run could take a bot for the player. */
export function botPeersFor(flags: ScreenFlags): BotPeers {
  return {
    get(index) {
      const name = BOT_NAMES[index];
      const resumeKey = flags.resumeKey && `${flags.resumeKey}\n${name}`;
      return name === undefined ? undefined : peerFromFlags({ ...flags, name, resumeKey });
    },
    release: sayGoodbye,
  };
}

export function buzzer(flags: ScreenFlags & BuzzerOptions & { bots?: number }): Promise<void> {
  const { table, spectate, bots } = flags;
  const botPeers = botPeersFor(flags);
  return runTab(flags, (context) => new BuzzerTab(context, { table, spectate, bots, botPeers }));
}
