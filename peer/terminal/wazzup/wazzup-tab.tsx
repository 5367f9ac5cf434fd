import type { ReactNode } from 'react';
import type { User } from '../../../protocol/user.ts';
import { PHRASES, type Phrase, WAZZUP } from '../../games/phrases.ts';
import { newest } from '../ui/history.ts';
import { cycled } from '../ui/keys.ts';
import { LinkPanels, rowsForVariables } from '../ui/link-panels.tsx';
import { Column, GAP, Lines, Panel, Row } from '../ui/panel.tsx';
import type { TabContext } from '../ui/peer-screen.tsx';
import { Picker } from '../ui/picker.ts';
import type { Hint, Size, Tab } from '../ui/screen.ts';
import { chosen, faint, own, type Spans, strong, wrapped } from '../ui/spans.ts';
import { byName, labelOf } from '../user-label.ts';
import { Conversation } from './conversation.ts';
import { entryLines } from './entry-lines.ts';

const MAX_NAME_LENGTH = 20;

/** Pick or type a name, pick a phrase, and watch it cross the variables. */
export class WazzupTab implements Tab {
  readonly title = 'Wazzup';
  readonly #context: TabContext;
  readonly #conversation: Conversation;
  readonly #picker = new Picker(() => this.#matches());
  #typed = '';
  #phrase: Phrase = WAZZUP;

  constructor(context: TabContext) {
    this.#context = context;
    this.#conversation = new Conversation(context.peer, context.redraws.soon);
  }

  wantsAttention(): boolean {
    return this.#conversation.unreadCount > 0;
  }

  async close(): Promise<void> {
    this.#conversation.close();
  }

  press(key: string): void {
    if (key === 'enter') this.#send();
    else if (key === 'left' || key === 'right') {
      const index = cycled(PHRASES.indexOf(this.#phrase), key === 'left' ? -1 : 1, PHRASES.length);
      this.#phrase = PHRASES[index] ?? WAZZUP;
    } else if (key === 'escape' || key === 'ctrl-u') this.#typed = '';
    else if (key === 'backspace') this.#type(this.#typed.slice(0, -1));
    else if (/^[\w-]$/.test(key)) this.#type((this.#typed + key).slice(0, MAX_NAME_LENGTH));
    else this.#picker.press(key);
  }

  hints(): Hint[] {
    return [['Enter', 'send'], this.#typed ? ['Esc', 'clear'] : ['↑↓', 'who'], ['←→', 'phrase']];
  }

  draw({ width, height }: Size): ReactNode {
    const { peer, activity } = this.#context;
    this.#conversation.unreadCount = 0;
    const spareRows = height - rowsForVariables(peer.link, height, 7) - 1;
    // The reason for a failure takes several lines, which come from the steps.
    const isExplaining = this.#conversation.entries.slice(-2).some((entry) => 'failure' in entry);
    const topRows = Math.max(isExplaining ? Math.min(9, spareRows) : 6, spareRows >> 1);
    const usersWidth = width >= 100 ? 30 : width >= 70 ? 20 : 14;
    const messagesWidth = width - usersWidth - GAP;
    return (
      <Column>
        <Row>
          <Panel
            title={`Here (${peer.users.length})`}
            lines={this.#userLines(topRows - 1)}
            width={usersWidth}
            height={topRows}
          />
          <Panel
            title="Messages"
            lines={this.#messageLines(messagesWidth - 1, topRows - 1)}
            width={messagesWidth}
            height={topRows}
          />
        </Row>
        <Lines lines={[this.#composer()]} width={width} />
        <LinkPanels activity={activity} width={width} height={height - topRows - 1} />
      </Column>
    );
  }

  /** In name order, so a name typed in full comes before the longer ones that start with it. */
  #matches(): User[] {
    const start = this.#typed.toLowerCase();
    return byName(this.#context.peer.users).filter(({ name }) => name.toLowerCase().startsWith(start));
  }

  #type(text: string): void {
    this.#typed = text;
    this.#picker.pick(undefined);
  }

  #send(): void {
    const to = this.#picker.current ?? this.#typed;
    if (to) this.#conversation.say(to, this.#phrase);
    this.#typed = '';
  }

  #userLines(height: number): Spans[] {
    const { users } = this.#context.peer;
    if (!this.#picker.current) return [[faint(users.length === 0 ? 'Nobody yet' : 'No such name')]];
    return this.#picker.lines(height, (user) => [labelOf(user, users)]);
  }

  #messageLines(width: number, height: number): Spans[] {
    const { link, users } = this.#context.peer;
    const { entries } = this.#conversation;
    const advice =
      users.length === 0
        ? 'Run this command in a second terminal, and you will see each other here.'
        : `Press Enter to send "${this.#phrase}", and watch it cross the variables below.`;
    const isUnused = entries.every(({ kind }) => kind === 'presence');
    const lines = entryLines(newest(entries, height), link, width);
    return newest(isUnused ? [...lines, ...wrapped(advice, width).map((line) => [line])] : lines, height);
  }

  #composer(): Spans {
    const user = this.#picker.current;
    const start = [' Say ', faint('◂'), chosen(` ${this.#phrase} `), faint('▸'), ' to '];
    const completion = user?.name.slice(this.#typed.length);
    if (this.#typed) return [...start, strong(this.#typed), completion ? faint(completion) : own('▏')];
    return [
      ...start,
      ...(user
        ? [strong(labelOf(user, this.#context.peer.users)), faint('  or type a name')]
        : [faint('type a name')]),
    ];
  }
}
