import type { ReactNode } from 'react';
import type { User } from '../../../protocol/user.ts';
import {
  type CheckersLobby,
  type CheckersMatch,
  checkersLobby,
  type Invitation,
  type ListedGame,
} from '../../games/index.ts';
import { messageOf } from '../plain-text.ts';
import { LinkPanels, rowsForVariables } from '../ui/link-panels.tsx';
import { Notice } from '../ui/notice.ts';
import { Column, Lines, Panel } from '../ui/panel.tsx';
import type { TabContext } from '../ui/peer-screen.tsx';
import { Picker } from '../ui/picker.ts';
import type { Hint, Size, Tab } from '../ui/screen.ts';
import { busy, faint, type Spans, urgent, wrapped } from '../ui/spans.ts';
import { byName, labelOf } from '../user-label.ts';
import { MatchScreen } from './match-screen.tsx';

type Choice = { id: string } & ({ user: User } | { game: ListedGame });

export interface CheckersTabOptions {
  /** Someone to invite at once. */
  invite?: string;
  turnMs?: number;
}

/** The lobby, or the one match that we play or watch. */
export class CheckersTab implements Tab {
  readonly title = 'Checkers';
  readonly #context: TabContext;
  readonly #lobby: CheckersLobby;
  readonly #turnMs: number | undefined;
  readonly #notice: Notice;
  readonly #picker = new Picker(() => this.#choices());
  /** An invitation of ours, or an acceptance, that has not become a game yet. */
  #pending: { text: string; withdrawal?: AbortController } | undefined;
  #screen: MatchScreen | undefined;

  constructor(context: TabContext, { invite, turnMs }: CheckersTabOptions = {}) {
    this.#context = context;
    this.#turnMs = turnMs;
    this.#notice = new Notice(context.peer.clock, context.redraws.soon);
    this.#lobby = checkersLobby(context.peer);
    this.#lobby.subscribe(() => {
      // Somebody who is playing cannot answer, and the inviter should not have to wait to learn that.
      if (this.#isPlaying()) this.#invitation()?.decline();
      const [interrupted] = this.#lobby.getSnapshot().resumable;
      if (interrupted && !this.#screen) this.#show(this.#lobby.resume(interrupted));
      context.redraws.soon();
    });
    if (invite !== undefined) this.#invite(invite);
  }

  wantsAttention(): boolean {
    return Boolean(this.#invitation() ?? this.#screen?.match.getSnapshot().legalMoves.length);
  }

  async close(): Promise<void> {
    this.#lobby.close();
    await this.#screen?.match.leave();
  }

  press(key: string): void {
    const invitation = this.#invitation();
    this.#notice.clear();
    if (invitation && /^y$/i.test(key)) this.#accept(invitation);
    else if (invitation && /^n$/i.test(key)) invitation.decline();
    else if (this.#screen) this.#screen.press(key);
    else if (key === 'escape') this.#pending?.withdrawal?.abort();
    else if (key === 'enter' && !this.#pending) this.#notice.ifRefused(this.#choose(this.#picker.current));
    else this.#picker.press(key);
  }

  hints(): Hint[] {
    const choice = this.#picker.current;
    if (this.#invitation())
      return [
        ['y', 'accept'],
        ['n', 'decline'],
      ];
    if (this.#screen) return this.#screen.hints();
    if (this.#pending) return this.#pending.withdrawal ? [['Esc', 'withdraw']] : [];
    return choice
      ? [
          ['Enter', 'user' in choice ? 'invite' : 'watch'],
          ['↑↓', 'choose'],
        ]
      : [];
  }

  draw({ width, height }: Size): ReactNode {
    const { peer, activity } = this.#context;
    const status = this.#statusLines(width).slice(0, 2);
    if (this.#screen) {
      return (
        <Column>
          {this.#screen.draw({ width, height: height - status.length })}
          <Lines lines={status} width={width} />
        </Column>
      );
    }
    const listRows = Math.max(6, (height - rowsForVariables(peer.link, height, 8) - 2) >> 1);
    return (
      <Column>
        <Panel
          title="Play or watch"
          lines={this.#choiceLines(width, listRows - 1)}
          width={width}
          height={listRows}
        />
        <Lines lines={status} width={width} height={2} />
        <LinkPanels activity={activity} width={width} height={height - listRows - 2} />
      </Column>
    );
  }

  #isPlaying(): boolean {
    const snapshot = this.#screen?.match.getSnapshot();
    return snapshot?.phase === 'playing' && snapshot.mySide !== undefined;
  }

  #invitation(): Invitation | undefined {
    return this.#lobby.getSnapshot().invitations[0];
  }

  #choices(): Choice[] {
    return [
      ...byName(this.#context.peer.users).map((user) => ({ id: `user ${user.id}`, user })),
      ...this.#othersGames().map((game) => ({ id: `game ${game.id}`, game })),
    ];
  }

  /** A game that we have just left stays listed for a moment. */
  #othersGames(): ListedGame[] {
    const isOurs = ({ players }: ListedGame) => players.some(({ id }) => id === this.#context.peer.id);
    return this.#lobby.getSnapshot().games.filter((game) => !isOurs(game));
  }

  #choiceLines(width: number, height: number): Spans[] {
    const advice =
      'Nobody else is here yet. Run this command in a second terminal, or with --bot for an opponent.';
    if (!this.#picker.current) return wrapped(advice, width - 2).map((line) => [line]);
    const playing = new Set(
      this.#lobby.getSnapshot().games.flatMap(({ players }) => players.map(({ id }) => id)),
    );
    const label = (user: User) => labelOf(user, this.#context.peer.users);
    return this.#picker.lines(height, (choice) =>
      'user' in choice
        ? [`Play ${label(choice.user)}`, faint(playing.has(choice.user.id) ? ' in a game' : '')]
        : [`Watch ${choice.game.players.map(label).join(' v ')}`],
    );
  }

  #statusLines(width: number): Spans[] {
    const from = this.#invitation()?.from;
    return [
      ...(from ? [[' ', urgent(` ${from.name} invites you to play. Accept? `), ' y/n']] : []),
      ...(this.#pending ? [[' ', busy(this.#pending.text)]] : []),
      ...this.#notice.lines(width),
    ];
  }

  async #choose(choice: Choice | undefined): Promise<void> {
    if (choice && 'user' in choice) this.#invite(choice.user);
    else if (choice) this.#show(this.#lobby.watch(choice.game));
  }

  #invite(to: User | string): void {
    const withdrawal = new AbortController();
    const text = `Waiting for ${typeof to === 'string' ? to : to.name} to answer your invitation…`;
    this.#await(
      { text, withdrawal },
      this.#lobby.invite(to, { signal: withdrawal.signal, turnMs: this.#turnMs }),
    );
  }

  #accept(invitation: Invitation): void {
    this.#pending?.withdrawal?.abort();
    this.#await({ text: `Sitting down with ${invitation.from.name}…` }, invitation.accept());
  }

  #await(pending: { text: string; withdrawal?: AbortController }, starting: Promise<CheckersMatch>): void {
    this.#pending = pending;
    void starting
      .then(
        (match) => this.#show(match),
        (error) => pending.withdrawal?.signal.aborted || this.#notice.show(messageOf(error)),
      )
      .finally(() => {
        if (this.#pending === pending) this.#pending = undefined;
        this.#context.redraws.soon();
      });
  }

  #show(match: CheckersMatch | undefined): void {
    void this.#screen?.match.leave();
    this.#screen = match && new MatchScreen(this.#context, match, () => this.#show(undefined));
    if (this.#isPlaying()) this.#invitation()?.decline();
  }
}
