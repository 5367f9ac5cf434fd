import type { Peer } from '../../client/types.ts';
import { checkersBot, type SharedClock, sharedClock, worldTime } from '../../games/index.ts';
import { BOT_NAMES } from '../bot-names.ts';
import { BuzzerTab } from '../buzzer/buzzer-tab.tsx';
import { CheckersTab } from '../checkers/checkers-tab.tsx';
import { PeerScreen } from '../ui/peer-screen.tsx';
import type { Redraws } from '../ui/screen.ts';
import { busy, faint, type Spans, strong } from '../ui/spans.ts';
import { WazzupTab } from '../wazzup/wazzup-tab.tsx';
import { answerPhrases } from './demo-bot.ts';

const BOT_COUNT = 3;

/** One room of the demo: you, your screen, and the bots. */
export class DemoRoom {
  readonly you: Peer;
  readonly bots: Peer[];
  readonly screen: PeerScreen;

  constructor(makePeer: (name: string) => Peer, name: string, redraws: Redraws) {
    this.you = makePeer(name);
    this.bots = BOT_NAMES.slice(0, BOT_COUNT).map(makePeer);
    const clock = sharedClock(this.you);
    this.screen = new PeerScreen(this.you, redraws, { aside: () => timeOfDay(clock) });
    for (const bot of this.bots) {
      answerPhrases(bot);
      checkersBot(bot);
    }
  }

  async join(): Promise<void> {
    const botPeers = {
      get: (index: number) => this.bots[index],
      release: (_: Peer, leaving?: Promise<void>) => leaving,
    };
    await Promise.all([
      this.screen.join(
        (context) => new WazzupTab(context),
        (context) => new CheckersTab(context),
        (context) => new BuzzerTab(context, { botPeers, bots: 2, waits: true }),
      ),
      ...this.bots.map((bot) => bot.join()),
    ]);
  }
}

function timeOfDay(clock: SharedClock): Spans {
  const { text, hour } = worldTime(clock).now();
  return [
    faint('world time '),
    busy(hour >= 6 && hour < 18 ? '☼ ' : '☾ '),
    strong(clock.isReady ? text : '--:--'),
  ];
}
