import type { ReactNode } from 'react';
import {
  BUZZER_SEATS,
  type BuzzerGame,
  type BuzzerOptions,
  type BuzzerSnapshot,
  joinBuzzer,
} from '../../games/index.ts';
import { LinkPanels, rowsForVariables } from '../ui/link-panels.tsx';
import { Notice } from '../ui/notice.ts';
import { Column, GAP, Lines, Panel, Row } from '../ui/panel.tsx';
import type { TabContext } from '../ui/peer-screen.tsx';
import type { Hint, Size, Tab } from '../ui/screen.ts';
import { chosen, faint, type Spans, wrapped } from '../ui/spans.ts';
import { until } from '../until.ts';
import { type BotPeers, BotPlayers } from './bot-players.ts';
import { clueBoardLines, clueLines, playerLines, promptLine, rankingLines } from './buzzer-lines.ts';
import { nextClue, type OpenClue, openClues } from './clue-cursor.ts';

const GAME_ROWS = 11;

const RULES =
  'A quiz. Pick a clue and read it. When the bar turns green, press Space, then answer. The buzzer opens at ' +
  'one instant for everyone, and the earliest press by the shared clock wins, however slow its link. ' +
  'Press too early, and you are locked out.';

export interface BuzzerTabOptions extends BuzzerOptions {
  botPeers: BotPeers;
  /** How many bots sit down after us. */
  bots?: number;
  /** Show the rules first, and sit down only when asked. */
  waits?: boolean;
}

export class BuzzerTab implements Tab {
  readonly title = 'Buzzer';
  readonly #context: TabContext;
  readonly #options: BuzzerTabOptions;
  readonly #botPlayers: BotPlayers;
  readonly #notice: Notice;
  #game: BuzzerGame | undefined;
  #cursorId: number | undefined;

  constructor(context: TabContext, options: BuzzerTabOptions) {
    this.#context = context;
    this.#options = options;
    this.#botPlayers = new BotPlayers(options.botPeers, options.table);
    this.#notice = new Notice(context.peer.clock, context.redraws.soon);
    if (!options.waits) this.#sitDown();
  }

  wantsAttention(): boolean {
    const snapshot = this.#game?.getSnapshot();
    return snapshot !== undefined && isOurTurn(snapshot);
  }

  close(): Promise<unknown> {
    const game = this.#game;
    this.#game = undefined;
    return Promise.all([this.#botPlayers.dismiss(), game?.leave()]);
  }

  press(key: string): void {
    this.#notice.clear();
    if (key === 'escape') void this.close();
    else if (this.#game) this.#notice.ifRefused(this.#play(this.#game, key.toLowerCase()));
    else if (key === 'enter') this.#sitDown();
  }

  hints(): Hint[] {
    const snapshot = this.#game?.getSnapshot();
    if (!snapshot) return [['Enter', this.#options.spectate ? 'watch' : 'play']];
    const { phase, me, clue } = snapshot;
    const others: Hint[] = [
      ['b', 'add a bot'],
      ['Esc', 'leave'],
    ];
    if (!me) return others;
    if (phase === 'over') return [['Enter', 'play again'], ...others];
    if (!isOurTurn(snapshot)) return [['Space', 'buzz'], ...others];
    if (phase === 'answering') return [[`1-${clue?.choices.length}`, 'answer'], ...others];
    return [['←↑↓→', 'clue'], ['Enter', 'pick'], ...others];
  }

  draw({ width, height }: Size): ReactNode {
    const { peer, activity } = this.#context;
    const spareRows = height - rowsForVariables(peer.link, height, 11) - 2;
    const topRows = spareRows < GAME_ROWS + 3 ? spareRows : GAME_ROWS;
    const prompt = this.#game ? promptLine(this.#game, width) : [' ', chosen(' Press Enter to sit down. ')];
    return (
      <Column>
        {this.#game ? (
          this.#drawGame(this.#game.getSnapshot(), { width, height: topRows })
        ) : (
          <Rules width={width} height={topRows} />
        )}
        <Lines lines={[prompt, ...this.#notice.lines(width), this.#advice()]} width={width} height={2} />
        <LinkPanels activity={activity} width={width} height={height - topRows - 2} />
      </Column>
    );
  }

  #drawGame(snapshot: BuzzerSnapshot, { width, height }: Size): ReactNode {
    const { clue, phase, spectators } = snapshot;
    const playersWidth = width >= 100 ? 36 : width >= 72 ? 27 : 15;
    const mainWidth = width - playersWidth - GAP;
    const inside = { width: mainWidth - 1, height: height - 1 };
    const cursorId = phase === 'picking' && isOurTurn(snapshot) ? this.#cursor(snapshot)?.id : undefined;
    const [title, lines] = clue
      ? [`${clue.category} for ${clue.points}`, clueLines(snapshot, inside)]
      : phase === 'over'
        ? ['Final scores', rankingLines(snapshot, inside)]
        : ['Clues', clueBoardLines(snapshot, cursorId, inside)];
    return (
      <Row>
        <Panel title={title} lines={lines} width={mainWidth} height={height} />
        <Panel
          title="Scores"
          note={spectators.length > 0 ? [faint(`${spectators.length} watching`)] : []}
          lines={playerLines(snapshot, playersWidth - 1)}
          width={playersWidth}
          height={height}
        />
      </Row>
    );
  }

  #advice(): Spans {
    const { me, players = [], phase = 'joining' } = this.#game?.getSnapshot() ?? {};
    if (phase === 'joining') return [];
    if (!me) return [faint('  You are watching.')];
    if (players.length <= this.#botPlayers.count && players.length < BUZZER_SEATS)
      return [faint('  Bots are sitting down…')];
    return players.length === 1 ? [faint('  You are the only player so far. Press b to add a bot.')] : [];
  }

  #sitDown(): void {
    const { table, spectate, bots = 0 } = this.#options;
    const game = joinBuzzer(this.#context.peer, { table, spectate });
    this.#game = game;
    // Any delay in showing that the buzzer is open would be added to this player's reaction time.
    game.subscribe(this.#context.redraws.now);
    // Bots sit down after us, so that the first pick is ours.
    const seated = until(
      game,
      ({ phase, me }) => me ?? (phase !== 'joining' && (spectate || phase === 'closed')),
    );
    this.#notice.ifRefused(
      seated.then(async () => {
        if (this.#game === game)
          await Promise.all(Array.from({ length: bots }, () => this.#botPlayers.add()));
      }),
    );
  }

  async #play(game: BuzzerGame, key: string): Promise<void> {
    const snapshot = game.getSnapshot();
    const { phase, me, pressed } = snapshot;
    if (key === 'b' && snapshot.players.length >= BUZZER_SEATS) throw new Error('All the seats are taken.');
    if (key === 'b') return this.#botPlayers.add();
    if (!me) return;
    if (key === ' ' && (phase === 'reading' || phase === 'open') && !pressed && !me.lockedOut)
      return game.press();
    if (key === 'enter' && phase === 'over') return game.playAgain();
    if (!isOurTurn(snapshot)) return;
    if (phase === 'answering')
      return snapshot.clue?.choices[Number(key) - 1] ? game.answer(Number(key) - 1) : undefined;
    const cursor = this.#cursor(snapshot);
    if (cursor && key === 'enter') return game.pick(cursor.id);
    if (cursor) this.#cursorId = nextClue(openClues(snapshot), cursor, key).id;
  }

  #cursor(snapshot: BuzzerSnapshot): OpenClue | undefined {
    const clues = openClues(snapshot);
    return clues.find(({ id }) => id === this.#cursorId) ?? clues[0];
  }
}

function Rules({ width, height }: Size): ReactNode {
  return (
    <Panel
      title="How to play"
      lines={[[], ...wrapped(RULES, width - 2).map((line) => [line])]}
      width={width}
      height={height}
    />
  );
}

function isOurTurn({ phase, me, active }: BuzzerSnapshot): boolean {
  return (phase === 'picking' || phase === 'answering') && me !== undefined && active?.seat === me.seat;
}
