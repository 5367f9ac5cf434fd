import type { ReactNode } from 'react';
import { type CheckersMatch, type MatchSnapshot, notation, otherSide } from '../../games/index.ts';
import { counted, minutesAndSeconds } from '../plain-text.ts';
import { Notice } from '../ui/notice.ts';
import { Column, Lines } from '../ui/panel.tsx';
import type { TabContext } from '../ui/peer-screen.tsx';
import type { Hint, Screen, Size } from '../ui/screen.ts';
import { busy, faint, good, own, type Spans, strong, urgent } from '../ui/spans.ts';
import type { Mark } from './board-lines.ts';
import { MatchPanels } from './match-panels.tsx';
import { nameOf, resultSentence } from './match-words.ts';
import { MoveChooser } from './move-chooser.ts';

const STATUS_ROWS = 2;

/** One match, played or watched. */
export class MatchScreen implements Screen {
  readonly match: CheckersMatch;
  readonly #context: TabContext;
  readonly #backToLobby: () => void;
  readonly #notice: Notice;
  #chooser: { turn: string; chooser: MoveChooser } | undefined;
  #confirming: 'resign' | 'leave' | undefined;

  constructor(context: TabContext, match: CheckersMatch, backToLobby: () => void) {
    this.match = match;
    this.#context = context;
    this.#backToLobby = backToLobby;
    this.#notice = new Notice(context.peer.clock, context.redraws.soon);
    match.subscribe(context.redraws.soon);
  }

  press(typed: string): void {
    const key = typed.toLowerCase();
    const { phase, mySide } = this.match.getSnapshot();
    const confirming = this.#confirming;
    const chooser = this.#currentChooser();
    const isLeaving = key === 'q' || (key === 'escape' && !chooser?.hasBegun);
    this.#confirming = undefined;
    this.#notice.clear();
    if (phase !== 'playing' || !mySide) {
      if (isLeaving) this.#backToLobby();
      else if (key === 'r' && this.#canRematch()) this.#notice.ifRefused(this.match.rematch());
    } else if (confirming) {
      if (key === 'y' && confirming === 'leave') this.#backToLobby();
      else if (key === 'y') this.#notice.ifRefused(this.match.resign());
    } else if (isLeaving || key === 'r') this.#confirming = isLeaving ? 'leave' : 'resign';
    else if (key === 'd') this.#notice.ifRefused(this.match.offerDraw());
    else {
      const move = chooser?.press(key);
      if (move) this.#notice.ifRefused(this.match.move(move));
    }
  }

  hints(): Hint[] {
    const { phase, mySide } = this.match.getSnapshot();
    const chooser = this.#currentChooser();
    const back: Hint = ['Esc', 'lobby'];
    if (phase !== 'playing' || !mySide) return this.#canRematch() ? [['r', 'rematch'], back] : [back];
    if (this.#confirming)
      return [
        ['y', 'resign'],
        ['n', 'play on'],
      ];
    const others: Hint[] = [
      ['d', 'draw'],
      ['r', 'resign'],
    ];
    if (!chooser) return others;
    if (chooser.hasBegun)
      return [
        ['←→', 'where'],
        ['Enter', 'move'],
        ['Esc', 'undo'],
      ];
    return [['←→', chooser.move ? 'where' : 'piece'], ['Enter', chooser.move ? 'move' : 'pick'], ...others];
  }

  draw({ width, height }: Size): ReactNode {
    const snapshot = this.match.getSnapshot();
    const last = snapshot.moves.at(-1);
    const marks = new Map<number, Mark>([
      ...[...(last?.path ?? []), ...(last?.captures ?? [])].map((square): [number, Mark] => [square, 'last']),
      ...(this.#currentChooser()?.marks() ?? []),
    ]);
    const status = [
      [' ', ...this.#prompt(snapshot)],
      ...this.#notice.lines(width),
      [' ', ...this.#news(snapshot)],
    ];
    return (
      <Column>
        <MatchPanels
          match={this.match}
          marks={marks}
          activity={this.#context.activity}
          width={width}
          height={height - STATUS_ROWS}
        />
        <Lines lines={status} width={width} height={STATUS_ROWS} />
      </Column>
    );
  }

  #canRematch(): boolean {
    const { phase, mySide, players } = this.match.getSnapshot();
    return phase === 'over' && mySide !== undefined && players?.[otherSide(mySide)].presence !== 'gone';
  }

  /** A new one for each of our turns. */
  #currentChooser(): MoveChooser | undefined {
    const { legalMoves, moves, round, position, mySide } = this.match.getSnapshot();
    if (legalMoves.length === 0) return undefined;
    const turn = `${round} ${moves.length} ${position.board}`;
    if (this.#chooser?.turn !== turn) {
      this.#chooser = {
        turn,
        chooser: new MoveChooser(legalMoves, mySide === 'black', moves.at(-2)?.path.at(-1)),
      };
    }
    return this.#chooser.chooser;
  }

  #prompt(snapshot: MatchSnapshot): Spans {
    const { phase, mySide, position, legalMoves, sending } = snapshot;
    const result = resultSentence(snapshot, mySide);
    if (result) return [urgent(` ${result} `)];
    if (phase === 'joining') return [busy('Asking the players for the board…')];
    if (phase === 'closed') return ['Both players have left.'];
    if (this.#confirming)
      return [
        urgent(this.#confirming === 'leave' ? ' Leaving resigns the game. Leave? ' : ' Resign? '),
        ' y/n',
      ];
    const chooser = this.#currentChooser();
    if (!chooser) {
      const name = nameOf(snapshot, position.turn);
      return [
        sending
          ? busy('Sending your move…')
          : `${mySide ? '' : 'You are watching. '}Waiting for ${name} to move.`,
      ];
    }
    const start = good(legalMoves[0]?.captures.length ? 'Your move, and you must jump. ' : 'Your move. ');
    if (chooser.typed) return [start, strong(chooser.typed), own('▏')];
    if (chooser.move) return [start, 'Enter plays ', strong(notation(chooser.move)), '.'];
    return [
      start,
      'Pick a piece',
      faint(`, or type a move such as ${legalMoves.slice(0, 1).map(notation)}.`),
    ];
  }

  /** The most pressing thing to know about either player. */
  #news({ players, mySide, phase }: MatchSnapshot): Spans {
    if (!players) return [];
    const news = (['black', 'white'] as const).flatMap((side) => {
      const { user, presence, heldUntilMs = 0, offersDraw, wantsRematch, missedInARow } = players[side];
      const isMe = side === mySide;
      const ask = (thing: string, key: string) =>
        isMe
          ? `You have offered ${thing}.`
          : `${user.name} offers ${thing}.${mySide ? ` Press ${key} to accept.` : ''}`;
      const held = minutesAndSeconds(heldUntilMs - this.match.clock.now());
      const missed = `${isMe ? 'You' : user.name} missed ${counted(missedInARow, 'turn')}. Three in a row abandon the game.`;
      const isOn = phase === 'playing';
      return [
        { rank: 0, text: presence === 'away' && `${user.name} has vanished. The seat is held for ${held}.` },
        { rank: 0, text: presence === 'gone' && `${user.name} has left.` },
        { rank: 1, text: isOn ? offersDraw && ask('a draw', 'd') : wantsRematch && ask('a rematch', 'r') },
        { rank: 2, text: isOn && missedInARow > 0 && missed },
      ];
    });
    return [busy(news.sort((a, b) => a.rank - b.rank).find(({ text }) => text)?.text || '')];
  }
}
